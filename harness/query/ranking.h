/* Ranking one benchmark's configurations across all its devices and sizes. */
#pragma once

#include "base/memory.h"
#include "model/records.h"
#include "stats/common_config.h"

/* A problem that has a winner. */
typedef struct {
    Results trials;
    const Result *winner;
} RankedProblem;

typedef struct {
    RankedProblem *problems; /* The columns of `table`. */
    size_t problem_count;
    Efficiencies table;
    const Result **cells;        /* Laid out like the table's cells; nullptr where not measured. */
    const TrialRecord **configs; /* One for each row of the table. */
} Ranking;

typedef struct {
    Ranking *items;
    size_t count;
} Rankings;

/* A run of at most this many benchmarks gets its rankings worked out and shown without being asked. */
static constexpr size_t RANKING_FEW_BENCHMARKS = 3;

/* Returns a ranking for each benchmark that has a winner. The rows of each problem must be adjacent. */
Rankings ranking_of(Arena *arena, Results all);
/* Returns whether the rows are of at most RANKING_FEW_BENCHMARKS benchmarks. */
bool ranking_has_few_benchmarks(Results all);

/* Returns the winner's time divided by that of `result`: 0 if `result` failed, and NAN if it is nullptr or
 * could not be timed. */
double ranking_efficiency(const RankedProblem *problem, const Result *result);

/* Returns the results of the configuration that is best across all problems, one for each problem, or nullptr
 * if no configuration has a time in all of them. */
const Result *const *ranking_best_overall(const Ranking *ranking);
