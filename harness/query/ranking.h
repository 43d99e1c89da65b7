/* One benchmark's configurations, side by side on all its devices and sizes. */
#pragma once

#include "base/memory.h"
#include "model/records.h"
#include "stats/compromise.h"

/* A problem that has a winner. */
typedef struct {
    Results trials;
    const Result *winner;
} RankedProblem;

typedef struct {
    RankedProblem *races; /* the columns of `table` */
    size_t race_count;
    Efficiencies table;
    const Result **cells;        /* laid out as the table's; nullptr where not measured */
    const TrialRecord **configs; /* one for each row */
} Ranking;

typedef struct {
    Ranking *items;
    size_t count;
} Rankings;

/* Runs of at most this many benchmarks get their standings worked out and shown without being asked. */
enum { RANKING_FEW_BENCHMARKS = 3 };

/* One for each benchmark that has a winner. A problem's rows must be neighbours. */
Rankings ranking_of(Arena *arena, Results all);
/* Whether the rows are of few benchmarks. */
bool ranking_are_few(Results all);

/* The winner's time over that of `result`: 0 where it failed, and NAN where it is nullptr or could not be
 * timed.
 */
double ranking_efficiency(const RankedProblem *race, const Result *result);

/* The results of the configuration that is best across the races, one for each; nullptr where none has a time
 * in all of them. */
const Result *const *ranking_common(const Ranking *ranking);
