/* Reading an array of the device on the host. It is read a window at a time, since on a board a whole copy
 * could be more than is left of the memory. */
#pragma once

#include "worker/compare.h"
#include "worker/stage.h"

typedef struct {
    const Arg *arg;
    const Buffer *buffer;
    const Array *array; /* of the same arg in the stage, for an inout's first contents */
    const Arg *array_arg;
    char *sorted; /* where not nullptr, all its elements in order, which are read in place of the buffer */
} Contents;

/* Result `index` of the stage, as it is now. */
Contents contents_of(const Stage *stage, size_t index);
/* The same arg's numbers in another buffer, whose type is that of `arg`. */
Contents contents_in(const Stage *stage, size_t index, const Arg *arg, const Buffer *buffer);
/* With its elements in ascending order. The copy lasts until the next call with the same `slot`, 0 or 1. */
Contents contents_sorted(Contents contents, size_t slot);

/* A walk through the windows of one array. Starts with its first field set. */
typedef struct {
    Contents contents;
    size_t slot; /* walks that go on at once need different ones, 0 or 1 */
    Window window, start;
    const Window *before; /* points to `start` for an inout that is not sorted; else nullptr */
} Reader;

/* Reads up to `most` numbers from `first` on. False past the end. */
bool contents_read(Reader *reader, uint64_t first, uint64_t most);
/* The window after the last one, long enough for all the cores. */
bool contents_next(Reader *reader);
/* Writes a part of the window back, after a change. */
void contents_write(const Reader *reader, uint64_t first, uint64_t end);

/* Calls `body` on all the cores, once for each piece of such a window. Returns the number of pieces, which
 * `place` counts from 0. */
enum { CONTENTS_MOST_PIECES = 32 };
typedef void PieceBody(void *context, size_t place, const Window *piece);
size_t contents_share(const Window *window, PieceBody *body, void *context);

/* A hash that the order of the elements does not change. */
uint64_t contents_hash_elements(Contents contents);

Floors contents_floors(Contents contents);

/* What a launch did to an array. */
typedef enum { EFFECT_NONE, EFFECT_ONLY_NAN, EFFECT_NUMBERS } Effect;
Effect contents_effect(Contents contents);

/* Appends its digest (analysis/digest.h). */
void contents_digest(Contents contents, Text *text);
