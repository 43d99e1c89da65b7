/* Replays a search on a fully measured space. For each seed, it prints how many evaluations it took to find a
 * time of at most GOAL, or "inf". compare.py writes the space to standard input as words separated by blanks:
 * the number of axes; for each axis, the number of its values and the values; then each allowed index, in
 * ascending order, with its time. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "search/search.h"

static constexpr size_t MOST_PARALLEL = 256;

typedef struct {
    uint64_t index;
    double time;
} MeasuredConfig;

typedef struct {
    MeasuredConfig *rows;
    size_t count;
} MeasuredSpace;

/* The word is valid until the next call. Returns nullptr at the end of the input. */
static const char *next_word(void) {
    static char word[256];
    return scanf("%255s", word) == 1 ? word : nullptr;
}

static const char *require_word(void) {
    const char *word = next_word();
    if (!word)
        fail(EXIT_USAGE, "replay: the space ends too early");
    return word;
}

static size_t parse_count(const char *word, size_t most) {
    size_t count = (size_t)strtoull(word, nullptr, 10);
    if (count < 1 || count > most)
        fail(EXIT_USAGE, "replay: '%s' is not a count from 1 to %zu", word, most);
    return count;
}

static Axis read_axis(Arena *arena) {
    size_t count = parse_count(require_word(), 1 << 20);
    Setting *values = ARENA_NEW(arena, Setting, count);
    for (size_t i = 0; i < count; i++) {
        char *end = nullptr;
        values[i].text = arena_text(arena, require_word());
        double number = strtod(values[i].text, &end);
        values[i].number = *end ? NAN : number;
    }
    return (Axis){.name = "axis", .values = values, .count = count, .forces_build = true};
}

static int by_index(const void *index, const void *row) {
    uint64_t wanted = *(const uint64_t *)index;
    return (wanted > ((const MeasuredConfig *)row)->index) - (wanted < ((const MeasuredConfig *)row)->index);
}

static const MeasuredConfig *find_row(const MeasuredSpace *measured, uint64_t index) {
    return measured->count
               ? bsearch(&index, measured->rows, measured->count, sizeof(MeasuredConfig), by_index)
               : nullptr;
}

static bool has_row(void *measured, uint64_t index) {
    return find_row(measured, index);
}

static Space read_space(Arena *arena, MeasuredSpace *measured) {
    size_t axis_count = parse_count(require_word(), SPACE_MOST_AXES);
    Axis *axes = ARENA_NEW(arena, Axis, axis_count);
    for (size_t i = 0; i < axis_count; i++)
        axes[i] = read_axis(arena);
    for (const char *word = next_word(); word; word = next_word()) {
        MeasuredConfig *row = ARENA_PUSH(arena, measured->rows, measured->count);
        row->index = strtoull(word, nullptr, 10);
        row->time = strtod(require_word(), nullptr);
    }
    return (Space){.axes = axes, .axis_count = axis_count, .allows = has_row, .context = measured};
}

/* The whole batch is counted, wherever in it the goal is reached. */
static double evaluations_to_reach(const Space *space, SearchRule rule, size_t parallel, double goal) {
    Search *search = search_open(space, rule);
    uint64_t indices[MOST_PARALLEL];
    size_t evaluations = 0;
    bool is_reached = false;
    for (size_t count = 1; count && !is_reached; evaluations += count) {
        count = search_ask(search, indices, parallel, parallel);
        for (size_t i = 0; i < count; i++) {
            double time = find_row(space->context, indices[i])->time;
            search_tell(search, indices[i], time);
            is_reached |= time <= goal;
        }
    }
    search_close(search);
    return is_reached ? (double)evaluations : INFINITY;
}

int main(int argc, char **argv) {
    if (argc != 6 || !(text_equal(argv[1], "auto") || text_equal(argv[1], "random")))
        fail(EXIT_USAGE, "usage: replay auto|random SEEDS BUDGET PARALLEL GOAL < SPACE");
    SearchRule rule = {.strategy = text_equal(argv[1], "auto") ? STRATEGY_AUTO : STRATEGY_RANDOM,
                       .most_evaluations = parse_count(argv[3], SIZE_MAX)};
    size_t seeds = parse_count(argv[2], SIZE_MAX);
    size_t parallel = parse_count(argv[4], MOST_PARALLEL);
    Arena arena = {};
    MeasuredSpace measured = {};
    Space space = read_space(&arena, &measured);
    for (rule.seed = 1; rule.seed <= seeds; rule.seed++)
        printf("%g\n", evaluations_to_reach(&space, rule, parallel, strtod(argv[5], nullptr)));
    arena_free(&arena);
    return EXIT_OK;
}
