/* Reads a device array on the host, one range at a time. On a board, a whole copy might not fit in the memory
 * that is left. */
#pragma once

#include "worker/buffer_set.h"

typedef struct {
    const Arg *arg;
    const Buffer *buffer;
    const DeviceArray *array; /* the same argument's array, for an inout's first contents */
    const Arg *array_arg;
    char *sorted; /* if set, a sorted copy that is read instead of the buffer */
} Contents;

/* Refers to the current contents of argument `index`. */
Contents contents_of(const BufferSet *buffers, size_t index);
/* Refers to another buffer for argument `index`, such as its answer, whose type is that of `arg`. */
Contents contents_in(const BufferSet *buffers, size_t index, const Arg *arg, const Buffer *buffer);
/* Returns `contents` with its elements in ascending order. The sorted copy lasts until the next call with the
 * same `slot`, which is 0 or 1. */
Contents contents_sorted(Contents contents, size_t slot);

/* Steps through the ranges of one array. The caller sets `contents` and `slot`, and zeroes the rest. */
typedef struct {
    Contents contents;
    size_t slot; /* 0 or 1; two readers in use at once need different slots */
    ArrayRange range, start;
    const ArrayRange *before; /* points to `start` for an inout that is not sorted; else nullptr */
} RangeReader;

/* Reads up to `most` numbers, starting at index `first`. Returns false if `first` is past the end. */
bool contents_read(RangeReader *reader, uint64_t first, uint64_t most);
/* Reads the next range, which is long enough to occupy all cores. Returns false at the end. */
bool contents_next(RangeReader *reader);
/* Writes a changed part of the current range back to the device. */
void contents_write(const RangeReader *reader, uint64_t first, uint64_t end);

static constexpr int CONTENTS_PIECE_NUMBERS = 1 << 16;
static constexpr int CONTENTS_MOST_PIECES = 32;

/* contents_for_each_piece divides such a range into pieces, calls `body` for each on all cores, and returns
 * the number of pieces. `piece_index` counts from 0. */
typedef void PieceBody(void *context, size_t piece_index, const ArrayRange *piece);
size_t contents_for_each_piece(const ArrayRange *range, PieceBody *body, void *context);
