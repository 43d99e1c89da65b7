#include "worker/contents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/host.h"
#include "base/parallel.h"
#include "stats/digest.h"
#include "stats/magnitudes.h"
#include "worker/bulk.h"

/* A long array's floors come from this many windows, unless those hold nothing but masks. */
enum { WINDOW_NUMBERS = 1 << 16, SURVEYED_WINDOWS = 8, FIRST_LOOK = 1024 };

Contents contents_in(const Stage *stage, size_t index, const Arg *arg, const Buffer *buffer) {
    return (Contents){arg, buffer, stage->arrays[index], &stage->plan->args[index], nullptr};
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
    Window window = {arg, nullptr, first, end, 0};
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
    reader->before = nullptr;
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
    uint64_t windows = (uint64_t)fmin(CONTENTS_MOST_PIECES, 2.0 * (double)host_cores());
    return contents_read(reader, reader->window.end, windows * WINDOW_NUMBERS);
}

typedef struct {
    const Window *window;
    PieceBody *body;
    void *context;
} Sharing;

static Window part_of(const Window *window, uint64_t first, uint64_t end) {
    return (Window){window->arg, window_at(window, first), first, end, window->poison};
}

static void take_piece(void *context, size_t thread, uint64_t first, uint64_t end) {
    (void)thread;
    const Sharing *sharing = context;
    Window piece = part_of(sharing->window, sharing->window->first + first, sharing->window->first + end);
    sharing->body(sharing->context, (size_t)(first / WINDOW_NUMBERS), &piece);
}

size_t contents_share(const Window *window, PieceBody *body, void *context) {
    uint64_t numbers = window->end - window->first;
    parallel_for(numbers, WINDOW_NUMBERS, take_piece, &(Sharing){window, body, context});
    return (size_t)((numbers + WINDOW_NUMBERS - 1) / WINDOW_NUMBERS);
}

void contents_write(const Reader *reader, uint64_t first, uint64_t end) {
    Window changed = part_of(&reader->window, first, end);
    Buffer part = *reader->contents.buffer;
    part.offset_bytes += (size_t)arg_offset(changed.arg, first);
    part.size_bytes = window_bytes(&changed);
    buffer_write(&part, changed.bytes);
}

uint64_t contents_hash_elements(Contents contents) {
    const Type *type = &contents.arg->type;
    uint64_t sum = 0, numbers = WINDOW_NUMBERS / type->part_count * type->part_count;
    for (Reader reader = {.contents = contents}; contents_read(&reader, reader.window.end, numbers);) {
        for (uint64_t i = reader.window.first; i < reader.window.end; i += type->part_count) {
            Window element = part_of(&reader.window, i, i + type->part_count);
            sum += hash_bytes(type->parts->scalar, element.bytes, window_bytes(&element));
        }
    }
    return sum;
}

/* What the pieces in one place of each batch held. */
typedef struct {
    Magnitudes *sizes; /* of the values and of the changes, for each floor */
    uint64_t written;
} Sizes;

typedef struct {
    Reader reader;
    size_t floor_count;
    Sizes pieces[CONTENTS_MOST_PIECES];
} Survey;

static void survey_piece(void *context, size_t place, const Window *piece) {
    Survey *survey = context;
    const Window *before = survey->reader.before;
    Sizes found = survey->pieces[place];
    found.sizes = found.sizes ? found.sizes : memory_zeroed(2 * survey->floor_count, sizeof *found.sizes);
    for (uint64_t i = piece->first; i < piece->end; i++) {
        if (window_is_untouched(piece, before, i))
            continue;
        double real = window_number(piece, i).real;
        Magnitudes *own = &found.sizes[2 * compare_floor_index(piece->arg, i)];
        found.written += real != 0;
        magnitudes_add(own, real);
        if (before)
            magnitudes_add(own + 1, real - window_number(before, i).real);
    }
    survey->pieces[place] = found;
}

/* Every `step`th window. Returns whether the sizes found there have a spread. */
static bool survey(Contents contents, uint64_t step, Floors *floors) {
    static Survey survey; /* static, so that giving up leaks nothing */
    const Arg *arg = contents.arg;
    size_t count = arg->type.is_struct ? (size_t)fmin((double)arg->type.part_count, COMPARE_MOST_FLOORS) : 1;
    for (size_t i = 0; i < CONTENTS_MOST_PIECES; i++)
        free(survey.pieces[i].sizes);
    survey = (Survey){.reader = {.contents = contents}, .floor_count = count};
    Reader *reader = &survey.reader;
    double seen = 0;
    for (uint64_t first = 0; step > 1 ? contents_read(reader, first, WINDOW_NUMBERS) : contents_next(reader);
         first += step * WINDOW_NUMBERS) {
        contents_share(&reader->window, survey_piece, &survey);
        seen += (double)(reader->window.end - reader->window.first);
    }
    Sizes *all = survey.pieces;
    for (const Sizes *piece = all + 1; piece < all + CONTENTS_MOST_PIECES && piece->sizes; piece++) {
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

Floors contents_floors(Contents contents) {
    Floors floors = {};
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

static void digest_piece(void *digests, size_t place, const Window *piece) {
    Digest digest = ((Digest *)digests)[place];
    for (uint64_t i = piece->first; i < piece->end; i++) {
        Number number = window_number(piece, i);
        digest_add(&digest, i, &number);
    }
    ((Digest *)digests)[place] = digest;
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
         contents_next(&reader);) {
        Digest pieces[CONTENTS_MOST_PIECES];
        for (size_t i = 0; i < CONTENTS_MOST_PIECES; i++)
            pieces[i] = (Digest){.scale = digest.scale};
        for (size_t i = 0, count = contents_share(&reader.window, digest_piece, pieces); i < count; i++)
            digest_join(&digest, &pieces[i]);
    }
    digest_write(text, &session.arena, &digest);
}
