/* Measures some results of a run again, in rounds that each use a fresh worker. The samples of one process
 * share that process's noise, so a result's time becomes that of its median worker, and its interval covers
 * the variation between workers. */
#pragma once

#include "run/spec.h"

typedef struct {
    Result result;              /* as the run has stored it */
    TrialRecord *worker_trials; /* what each worker measured */
    size_t worker_count;
    size_t rounds_left; /* the caller sets this */
} RemeasuredResult;

/* Starts with `spec` and `arena` set, and the rest zero. */
typedef struct {
    const RunSpec *spec;
    Arena *arena;
    RemeasuredResult *items;
    size_t count;
} Remeasurement;

/* Adds a result that has a time, or one that is `skipped` until a round gives it a time. With `keeps_time`,
 * its present time counts as the first worker's; otherwise its samples are reclassified as the search's. The
 * pointer returned is valid until the next call. */
RemeasuredResult *remeasure_add(Remeasurement *remeasurement, Result result, bool keeps_time);

/* Measures each result that has rounds left once, in the order of `targets`, and updates the stored times and
 * winners. Returns false if no result had any left. */
[[nodiscard]] bool remeasure_round(Remeasurement *remeasurement, Targets targets);
