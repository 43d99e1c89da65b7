#include "query/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

typedef struct {
    const Result *result;
    size_t column;
} RankedTrial;

static bool is_same_benchmark(const ProblemRecord *left, const ProblemRecord *right) {
    return text_equal(left->benchmark, right->benchmark) && text_equal(left->suite, right->suite);
}

static int compare_configs(const void *left, const void *right) {
    const TrialRecord *a = &((const RankedTrial *)left)->result->trial,
                      *b = &((const RankedTrial *)right)->result->trial;
    int order = strcmp(a->config, b->config);
    return order ? order : strcmp(a->local_size, b->local_size);
}

double ranking_efficiency(const RankedProblem *problem, const Result *result) {
    if (!result || result->trial.status == STATUS_BAD_TIMER)
        return NAN;
    double time_ns = result->trial.median_ns;
    return time_ns > 0 ? fmin(1, problem->winner->trial.median_ns / time_ns) : 0;
}

static void fill_table(Arena *arena, Ranking *ranking) {
    RankedTrial *sorted = nullptr;
    size_t count = 0, rows = 0, columns = ranking->problem_count;
    for (size_t i = 0; i < columns; i++)
        for (size_t j = 0; j < ranking->problems[i].trials.count; j++)
            *ARENA_PUSH(arena, sorted, count) = (RankedTrial){&ranking->problems[i].trials.rows[j], i};
    if (!sorted)
        return;
    qsort(sorted, count, sizeof *sorted, compare_configs);
    for (size_t i = 0; i < count; i++)
        if (!i || compare_configs(&sorted[i - 1], &sorted[i]))
            *ARENA_PUSH(arena, ranking->configs, rows) = &sorted[i].result->trial;
    size_t cell_count = rows * columns;
    ranking->cells = ARENA_NEW(arena, const Result *, cell_count);
    for (size_t i = 0, row = 0; i < count; i++) {
        row += i && compare_configs(&sorted[i - 1], &sorted[i]);
        ranking->cells[row * columns + sorted[i].column] = sorted[i].result;
    }
    ranking->table = (Efficiencies){ARENA_NEW(arena, double, cell_count), rows, columns};
    for (size_t i = 0; i < cell_count; i++)
        ranking->table.cells[i] = ranking_efficiency(&ranking->problems[i % columns], ranking->cells[i]);
}

static void add_problem(Arena *arena, Rankings *rankings, RankedProblem problem) {
    size_t at = 0;
    while (at < rankings->count &&
           !is_same_benchmark(rankings->items[at].problems->winner->problem, problem.winner->problem))
        at++;
    Ranking *ranking =
        at < rankings->count ? &rankings->items[at] : ARENA_PUSH(arena, rankings->items, rankings->count);
    *ARENA_PUSH(arena, ranking->problems, ranking->problem_count) = problem;
}

Rankings ranking_of(Arena *arena, Results all) {
    Rankings rankings = {};
    for (size_t first = 0, end; first < all.count; first = end) {
        const Result *winner = nullptr;
        for (end = first; end < all.count && all.rows[end].problem == all.rows[first].problem; end++)
            winner =
                all.rows[end].trial.is_best && all.rows[end].trial.median_ns > 0 ? &all.rows[end] : winner;
        if (winner)
            add_problem(arena, &rankings, (RankedProblem){{all.rows + first, end - first}, winner});
    }
    for (size_t i = 0; i < rankings.count; i++)
        fill_table(arena, &rankings.items[i]);
    return rankings;
}

bool ranking_has_few_benchmarks(Results all) {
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

const Result *const *ranking_best_overall(const Ranking *ranking) {
    size_t row = common_config_best(ranking->table);
    return row < ranking->table.row_count ? ranking->cells + row * ranking->problem_count : nullptr;
}
