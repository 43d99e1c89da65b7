#include "query/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

typedef struct {
    const Result *result;
    size_t race;
} Start;

static bool is_same_benchmark(const ProblemRecord *left, const ProblemRecord *right) {
    return text_equal(left->benchmark, right->benchmark) && text_equal(left->suite, right->suite);
}

static int by_config(const void *left, const void *right) {
    const TrialRecord *a = &((const Start *)left)->result->trial, *b = &((const Start *)right)->result->trial;
    int order = strcmp(a->config, b->config);
    return order ? order : strcmp(a->local_size, b->local_size);
}

double ranking_efficiency(const RankedProblem *race, const Result *result) {
    if (!result || result->trial.status == STATUS_BAD_TIMER)
        return NAN;
    double time_ns = result->trial.median_ns;
    return time_ns > 0 ? fmin(1, race->winner->trial.median_ns / time_ns) : 0;
}

static void fill_table(Arena *arena, Ranking *ranking) {
    Start *starts = nullptr;
    size_t count = 0, rows = 0, columns = ranking->race_count;
    for (size_t i = 0; i < columns; i++)
        for (size_t j = 0; j < ranking->races[i].trials.count; j++)
            *ARENA_PUSH(arena, starts, count) = (Start){&ranking->races[i].trials.rows[j], i};
    if (!starts)
        return;
    qsort(starts, count, sizeof *starts, by_config);
    for (size_t i = 0; i < count; i++)
        if (!i || by_config(&starts[i - 1], &starts[i]))
            *ARENA_PUSH(arena, ranking->configs, rows) = &starts[i].result->trial;
    ranking->cells = ARENA_NEW(arena, const Result *, rows *columns);
    for (size_t i = 0, row = 0; i < count; i++) {
        row += i && by_config(&starts[i - 1], &starts[i]);
        ranking->cells[row * columns + starts[i].race] = starts[i].result;
    }
    ranking->table = (Efficiencies){ARENA_NEW(arena, double, rows *columns), rows, columns};
    for (size_t i = 0; i < rows * columns; i++)
        ranking->table.cells[i] = ranking_efficiency(&ranking->races[i % columns], ranking->cells[i]);
}

static void add_race(Arena *arena, Rankings *list, RankedProblem race) {
    size_t at = 0;
    while (at < list->count &&
           !is_same_benchmark(list->items[at].races->winner->problem, race.winner->problem))
        at++;
    Ranking *ranking = at < list->count ? &list->items[at] : ARENA_PUSH(arena, list->items, list->count);
    *ARENA_PUSH(arena, ranking->races, ranking->race_count) = race;
}

Rankings ranking_of(Arena *arena, Results all) {
    Rankings list = {};
    for (size_t first = 0, end; first < all.count; first = end) {
        const Result *winner = nullptr;
        for (end = first; end < all.count && all.rows[end].problem == all.rows[first].problem; end++)
            winner =
                all.rows[end].trial.is_best && all.rows[end].trial.median_ns > 0 ? &all.rows[end] : winner;
        if (winner)
            add_race(arena, &list, (RankedProblem){{all.rows + first, end - first}, winner});
    }
    for (size_t i = 0; i < list.count; i++)
        fill_table(arena, &list.items[i]);
    return list;
}

bool ranking_are_few(Results all) {
    const ProblemRecord *seen[RANKING_FEW_BENCHMARKS];
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        size_t at = 0;
        while (at < count && !is_same_benchmark(seen[at], all.rows[i].problem))
            at++;
        if (at == COUNT_OF(seen))
            return false;
        seen[at] = all.rows[i].problem;
        count += at == count;
    }
    return true;
}

const Result *const *ranking_common(const Ranking *ranking) {
    size_t row = compromise_best(ranking->table);
    return row < ranking->table.row_count ? ranking->cells + row * ranking->race_count : nullptr;
}
