#include "worker/contents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/digest.h"
#include "analysis/magnitudes.h"
#include "base/hash.h"
#include "worker/bulk.h"
#include "base/parallel.h"

/* A long array's floors come from this many windows, unless those hold nothing but masks. */
enum { WINDOW_NUMBERS = 1 << 16, SURVEYED_WINDOWS = 8, FIRST_LOOK = 1024 };
/* A digest reads this many windows at once, and spreads them over the cores. */
enum { DIGEST_WINDOWS = 32 };

Contents contents_in(const Stage *stage, size_t index, const Arg *arg, const Buffer *buffer) {
    return (Contents){arg, buffer, stage->arrays[index], &stage->plan->args[index], NULL};
}

Contents contents_of(const Stage *stage, size_t index) {
    return contents_in(stage, index, &stage->plan->args[index], &stage->arrays[index]->buffer);
}

static const Type *sorted_type; /* qsort passes no context */

/* NaN comes last. */
static int by_value(const void *left, const void *right) {
    for (const Part *part = sorted_type->parts; part < sorted_type->parts + sorted_type->part_count; part++) {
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
    static char *copies[2]; /* static, so that giving up leaks nothing */
    contents.sorted = copies[slot] = memory_resize(copies[slot], contents.buffer->size_bytes, 1);
    buffer_read(contents.buffer, 0, contents.buffer->size_bytes, contents.sorted);
    session_announce(PHASE_HOST);
    sorted_type = &contents.arg->type;
    qsort(contents.sorted, (size_t)contents.arg->count, sorted_type->size_bytes, by_value);
    session_announce(PHASE_CHECK);
    return contents;
}

static Window read_window(const Arg *arg, const Buffer *buffer, uint64_t first, uint64_t end, char **room) {
    Window window = {arg, NULL, first, end, 0};
    window.bytes = *room = memory_resize(*room, window_bytes(&window), 1);
    buffer_read(buffer, (size_t)arg_offset(arg, first), window_bytes(&window), window.bytes);
    return window;
}

bool contents_read(Reader *reader, uint64_t first, uint64_t most) {
    static char *rooms[2][2];
    const Contents *contents = &reader->contents;
    uint64_t numbers = arg_numbers(contents->arg), end = first + most;
    if (first >= numbers)
        return false;
    end = end < numbers ? end : numbers;
    session_announce(PHASE_CHECK);
    reader->before = NULL;
    if (contents->sorted) {
        reader->window = (Window){contents->arg, contents->sorted + arg_offset(contents->arg, first), first,
                                  end, contents->array->poison};
        return true;
    }
    reader->window = read_window(contents->arg, contents->buffer, first, end, &rooms[reader->slot][0]);
    reader->window.poison = contents->array->poison;
    if (contents->array->first_contents.handle) {
        reader->start = read_window(contents->array_arg, &contents->array->first_contents, first, end,
                                    &rooms[reader->slot][1]);
        reader->before = &reader->start;
    }
    return true;
}

bool contents_next(Reader *reader) {
    return contents_read(reader, reader->window.end, WINDOW_NUMBERS);
}

void contents_write(const Reader *reader) {
    Buffer part = *reader->contents.buffer;
    part.offset_bytes += (size_t)arg_offset(reader->window.arg, reader->window.first);
    part.size_bytes = window_bytes(&reader->window);
    buffer_write(&part, reader->window.bytes);
}

uint64_t contents_hash_elements(Contents contents) {
    const Type *type = &contents.arg->type;
    uint64_t sum = 0, numbers = WINDOW_NUMBERS / type->part_count * type->part_count;
    for (Reader reader = {.contents = contents}; contents_read(&reader, reader.window.end, numbers);) {
        for (uint64_t i = reader.window.first; i < reader.window.end; i += type->part_count) {
            Window element = {contents.arg, window_at(&reader.window, i), i, i + type->part_count, 0};
            sum += hash_bytes(type->parts->scalar, element.bytes, window_bytes(&element));
        }
    }
    return sum;
}

/* Every `step`th window. Returns whether the sizes found there have a spread. */
static bool survey(Contents contents, uint64_t step, Floors *floors) {
    static Magnitudes *sizes; /* of the values and of the changes, for each floor */
    const Arg *arg = contents.arg;
    size_t count = arg->type.is_struct ? (size_t)fmin((double)arg->type.part_count, COMPARE_MOST_FLOORS) : 1;
    free(sizes);
    sizes = memory_zeroed(2 * count, sizeof *sizes);
    Reader reader = {.contents = contents};
    double seen = 0, written = 0;
    for (uint64_t first = 0; contents_read(&reader, first, WINDOW_NUMBERS); first += step * WINDOW_NUMBERS) {
        for (uint64_t i = first; i < reader.window.end; i++) {
            if (window_is_untouched(&reader.window, reader.before, i))
                continue;
            double real = window_number(&reader.window, i).real;
            Magnitudes *own = &sizes[2 * compare_floor_index(arg, i)];
            written += real != 0;
            magnitudes_add(own, real);
            if (reader.before)
                magnitudes_add(own + 1, real - window_number(reader.before, i).real);
        }
        seen += (double)(reader.window.end - first);
    }
    bool is_spread, unused;
    for (size_t i = count; i-- > 0;) {
        floors->value[i] = magnitudes_typical(&sizes[2 * i], &is_spread);
        floors->change[i] = magnitudes_typical(&sizes[2 * i + 1], &unused);
    }
    floors->written = written / seen * (double)arg_numbers(arg);
    return magnitudes_typical(sizes, &is_spread) > 0 && is_spread;
}

Floors contents_floors(Contents contents) {
    Floors floors = {0};
    uint64_t step = arg_numbers(contents.arg) / WINDOW_NUMBERS / SURVEYED_WINDOWS + 1;
    if (!survey(contents, step, &floors) && step > 1)
        survey(contents, 1, &floors);
    return floors;
}

Effect contents_effect(Contents contents) {
    Reader reader = {.contents = contents};
    Effect effect = EFFECT_NONE;
    for (bool has_more = contents_read(&reader, 0, FIRST_LOOK); has_more; has_more = contents_next(&reader)) {
        for (uint64_t i = reader.window.first; i < reader.window.end; i++) {
            if (window_is_untouched(&reader.window, reader.before, i))
                continue;
            if (!isnan(window_number(&reader.window, i).real))
                return EFFECT_NUMBERS;
            effect = EFFECT_ONLY_NAN;
        }
        if (!reader.window.first && reader.before && bulk_hash(contents.buffer) == contents.array->hash)
            return EFFECT_NONE;
    }
    return effect;
}

typedef struct {
    const Window *window;
    int scale;
    Digest parts[DIGEST_WINDOWS];
} Digesting;

static void digest_part(void *context, size_t thread, uint64_t first, uint64_t end) {
    (void)thread;
    Digesting *work = context;
    Digest part = {.scale = work->scale};
    for (uint64_t i = work->window->first + first; i < work->window->first + end; i++) {
        Number number = window_number(work->window, i);
        digest_add(&part, i, &number);
    }
    work->parts[first / WINDOW_NUMBERS] = part;
}

void contents_digest(Contents contents, Text *text) {
    const Arg *arg = contents.arg;
    Floors floors = contents_floors(contents);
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
    for (Reader reader = {.contents = arg->is_unordered ? contents_sorted(contents, 0) : contents};
         contents_read(&reader, reader.window.end, (uint64_t)DIGEST_WINDOWS * WINDOW_NUMBERS);) {
        Digesting work = {.window = &reader.window, .scale = digest.scale};
        parallel_for(reader.window.end - reader.window.first, WINDOW_NUMBERS, digest_part, &work);
        for (size_t i = 0; i < DIGEST_WINDOWS; i++)
            digest_join(&digest, &work.parts[i]);
    }
    digest_write(text, &session.arena, &digest);
}
