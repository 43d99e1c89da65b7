#include "worker/contents.h"

#include <math.h>
#include <stdlib.h>

#include "base/host.h"
#include "base/parallel.h"

Contents contents_in(const BufferSet *buffers, size_t index, const Arg *arg, const Buffer *buffer) {
    return (Contents){arg, buffer, buffers->arrays[index], &buffers->plan->args[index], nullptr};
}

Contents contents_of(const BufferSet *buffers, size_t index) {
    return contents_in(buffers, index, &buffers->plan->args[index], &buffers->arrays[index]->buffer);
}

static const ElementType *sorted_type; /* qsort passes no context */

/* Orders elements by their numbers, with NaN last. */
static int compare_elements(const void *left, const void *right) {
    for (const ElementPart *part = sorted_type->parts; part < sorted_type->parts + sorted_type->part_count;
         part++) {
        Number a = scalar_load(part->scalar, (const char *)left + part->offset_bytes),
               b = scalar_load(part->scalar, (const char *)right + part->offset_bytes);
        int order = isnan(a.real) || isnan(b.real) ? !isnan(b.real) - !isnan(a.real)
                    : a.real != b.real             ? (a.real > b.real) - (a.real < b.real)
                                                   : (a.whole > b.whole) - (a.whole < b.whole);
        if (order)
            return order;
    }
    return 0;
}

Contents contents_sorted(Contents contents, size_t slot) {
    static char *copies[2]; /* static, so that an aborted request leaks nothing */
    contents.sorted = copies[slot] = memory_resize(copies[slot], contents.buffer->size_bytes, 1);
    buffer_read(contents.buffer, 0, contents.buffer->size_bytes, contents.sorted);
    session_enter_phase(PHASE_HOST);
    sorted_type = &contents.arg->type;
    qsort(contents.sorted, (size_t)contents.arg->count, sorted_type->size_bytes, compare_elements);
    session_enter_phase(PHASE_CHECK);
    return contents;
}

static ArrayRange read_range(const Arg *arg, const Buffer *buffer, uint64_t first, uint64_t end,
                             char **host_buffer) {
    ArrayRange range = {arg, nullptr, first, end, 0};
    range.bytes = *host_buffer = memory_resize(*host_buffer, range_bytes(&range), 1);
    buffer_read(buffer, (size_t)arg_offset(arg, first), range_bytes(&range), range.bytes);
    return range;
}

bool contents_read(RangeReader *reader, uint64_t first, uint64_t most) {
    static char *host_buffers[2][2];
    const Contents *contents = &reader->contents;
    uint64_t numbers = arg_numbers(contents->arg), end = first + most;
    if (first >= numbers)
        return false;
    end = end < numbers ? end : numbers;
    session_enter_phase(PHASE_CHECK);
    reader->before = nullptr;
    if (contents->sorted) {
        reader->range = (ArrayRange){contents->arg, contents->sorted + arg_offset(contents->arg, first),
                                     first, end, contents->array->poison};
        return true;
    }
    reader->range = read_range(contents->arg, contents->buffer, first, end, &host_buffers[reader->slot][0]);
    reader->range.poison = contents->array->poison;
    if (contents->array->first_contents.handle) {
        reader->start = read_range(contents->array_arg, &contents->array->first_contents, first, end,
                                   &host_buffers[reader->slot][1]);
        reader->before = &reader->start;
    }
    return true;
}

bool contents_next(RangeReader *reader) {
    uint64_t pieces = (uint64_t)fmin(CONTENTS_MOST_PIECES, 2.0 * (double)host_cores());
    return contents_read(reader, reader->range.end, pieces * CONTENTS_PIECE_NUMBERS);
}

typedef struct {
    const ArrayRange *range;
    PieceBody *body;
    void *context;
} PieceLoop;

static void run_piece(void *context, size_t thread, uint64_t first, uint64_t end) {
    (void)thread;
    const PieceLoop *loop = context;
    ArrayRange piece = range_part(loop->range, loop->range->first + first, loop->range->first + end);
    loop->body(loop->context, (size_t)(first / CONTENTS_PIECE_NUMBERS), &piece);
}

size_t contents_for_each_piece(const ArrayRange *range, PieceBody *body, void *context) {
    uint64_t numbers = range->end - range->first;
    parallel_for(numbers, CONTENTS_PIECE_NUMBERS, run_piece, &(PieceLoop){range, body, context});
    return (size_t)((numbers + CONTENTS_PIECE_NUMBERS - 1) / CONTENTS_PIECE_NUMBERS);
}

void contents_write(const RangeReader *reader, uint64_t first, uint64_t end) {
    ArrayRange changed = range_part(&reader->range, first, end);
    Buffer part = *reader->contents.buffer;
    part.offset_bytes += (size_t)arg_offset(changed.arg, first);
    part.size_bytes = range_bytes(&changed);
    buffer_write(&part, changed.bytes);
}
