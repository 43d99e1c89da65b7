#include "worker/contents_summary.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "stats/digest.h"
#include "stats/magnitudes.h"
#include "worker/device_ops.h"

/* A long array's floors are estimated from this many ranges. If those hold nothing but mask values, the whole
 * array is read. */
static constexpr int SAMPLED_RANGES = 8;
/* Most kernels write at the start of an array, so a short first read usually settles what was written. */
static constexpr int FIRST_READ_NUMBERS = 1024;

uint64_t contents_hash_elements(Contents contents) {
    const ElementType *type = &contents.arg->type;
    uint64_t sum = 0, numbers = CONTENTS_PIECE_NUMBERS / type->part_count * type->part_count;
    for (RangeReader reader = {.contents = contents}; contents_read(&reader, reader.range.end, numbers);) {
        for (uint64_t i = reader.range.first; i < reader.range.end; i += type->part_count) {
            ArrayRange element = range_part(&reader.range, i, i + type->part_count);
            sum += hash_bytes(type->parts->scalar, element.bytes, range_bytes(&element));
        }
    }
    return sum;
}

/* The magnitudes found so far by the pieces with one index. */
typedef struct {
    Magnitudes *sizes; /* two for each floor: of the values and of the changes */
    uint64_t written;
} PieceMagnitudes;

typedef struct {
    RangeReader reader;
    size_t floor_count;
    PieceMagnitudes pieces[CONTENTS_MOST_PIECES];
} FloorSample;

static void sample_piece(void *context, size_t piece_index, const ArrayRange *piece) {
    FloorSample *sample = context;
    const ArrayRange *before = sample->reader.before;
    PieceMagnitudes found = sample->pieces[piece_index];
    found.sizes = found.sizes ? found.sizes : memory_zeroed(2 * sample->floor_count, sizeof *found.sizes);
    for (uint64_t i = piece->first; i < piece->end; i++) {
        if (range_is_untouched(piece, before, i))
            continue;
        double real = range_number(piece, i).real;
        Magnitudes *own = &found.sizes[2 * compare_floor_index(piece->arg, i)];
        found.written += real != 0;
        magnitudes_add(own, real);
        if (before)
            magnitudes_add(own + 1, real - range_number(before, i).real);
    }
    sample->pieces[piece_index] = found;
}

/* Estimates the floors from every `step`th range. Returns whether the magnitudes found there vary. */
static bool estimate_floors(Contents contents, uint64_t step, ToleranceFloors *floors) {
    static FloorSample sample; /* static, so that an aborted request leaks nothing */
    const Arg *arg = contents.arg;
    size_t count = arg->type.is_struct ? (size_t)fmin((double)arg->type.part_count, COMPARE_MOST_FLOORS) : 1;
    for (size_t i = 0; i < CONTENTS_MOST_PIECES; i++)
        free(sample.pieces[i].sizes);
    sample = (FloorSample){.reader = {.contents = contents}, .floor_count = count};
    RangeReader *reader = &sample.reader;
    double seen = 0;
    for (uint64_t first = 0;
         step > 1 ? contents_read(reader, first, CONTENTS_PIECE_NUMBERS) : contents_next(reader);
         first += step * CONTENTS_PIECE_NUMBERS) {
        contents_for_each_piece(&reader->range, sample_piece, &sample);
        seen += (double)(reader->range.end - reader->range.first);
    }
    PieceMagnitudes *all = sample.pieces;
    for (const PieceMagnitudes *piece = all + 1; piece < all + CONTENTS_MOST_PIECES && piece->sizes;
         piece++) {
        all->written += piece->written;
        for (size_t i = 0; i < 2 * count; i++)
            magnitudes_join(&all->sizes[i], &piece->sizes[i]);
    }
    bool is_spread, unused;
    for (size_t i = count; i-- > 0;) {
        floors->value[i] = magnitudes_typical(&all->sizes[2 * i], &is_spread);
        floors->change[i] = magnitudes_typical(&all->sizes[2 * i + 1], &unused);
    }
    floors->written = (double)all->written / seen * (double)arg_numbers(arg);
    return magnitudes_typical(all->sizes, &is_spread) > 0 && is_spread;
}

ToleranceFloors contents_floors(Contents contents) {
    ToleranceFloors floors = {};
    uint64_t step = arg_numbers(contents.arg) / CONTENTS_PIECE_NUMBERS / SAMPLED_RANGES + 1;
    if (!estimate_floors(contents, step, &floors) && step > 1)
        estimate_floors(contents, 1, &floors);
    return floors;
}

Written contents_written(Contents contents) {
    RangeReader reader = {.contents = contents};
    Written written = WRITTEN_NOTHING;
    for (bool has_more = contents_read(&reader, 0, FIRST_READ_NUMBERS); has_more;
         has_more = contents_next(&reader)) {
        for (uint64_t i = reader.range.first; i < reader.range.end; i++) {
            if (range_is_untouched(&reader.range, reader.before, i))
                continue;
            if (!isnan(range_number(&reader.range, i).real))
                return WRITTEN_NUMBERS;
            written = WRITTEN_ONLY_NAN;
        }
        if (!reader.range.first && reader.before && device_ops_hash(contents.buffer) == contents.array->hash)
            return WRITTEN_NOTHING;
    }
    return written;
}

static void digest_piece(void *digests, size_t piece_index, const ArrayRange *piece) {
    Digest digest = ((Digest *)digests)[piece_index];
    for (uint64_t i = piece->first; i < piece->end; i++) {
        Number number = range_number(piece, i);
        digest_add(&digest, i, &number);
    }
    ((Digest *)digests)[piece_index] = digest;
}

void contents_digest(Contents contents, Text *text) {
    const Arg *arg = contents.arg;
    ToleranceFloors floors = contents_floors(contents);
    double typical_size = INFINITY;
    for (size_t i = 0; i < COMPARE_MOST_FLOORS; i++)
        typical_size = floors.value[i] > 0 ? fmin(typical_size, floors.value[i]) : typical_size;
    Digest digest = digest_start(isinf(typical_size) ? 0 : typical_size);
    digest.name = arg->name;
    digest.absolute = arg->tolerance.absolute;
    digest.relative = arg->tolerance.relative;
    digest.reordering = arg->tolerance.reordering;
    digest.written = floors.written;
    digest.change = arg->is_unordered || arg->type.is_struct ? 0 : floors.change[0];
    for (RangeReader reader = {.contents = arg->is_unordered ? contents_sorted(contents, 0) : contents};
         contents_next(&reader);) {
        Digest pieces[CONTENTS_MOST_PIECES];
        for (size_t i = 0; i < CONTENTS_MOST_PIECES; i++)
            pieces[i] = (Digest){.scale = digest.scale};
        for (size_t i = 0, count = contents_for_each_piece(&reader.range, digest_piece, pieces); i < count;
             i++)
            digest_join(&digest, &pieces[i]);
    }
    digest_write(text, &session.arena, &digest);
}
