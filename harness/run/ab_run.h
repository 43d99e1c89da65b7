/* An A/B run measures two versions of a suite in one run. Each version is swept, and then both winners are
 * timed in both versions, because a sweep picks among nearly equal configurations by chance. The versions
 * take turns, benchmark by benchmark, in fresh workers, so that any disturbance of the machine affects both.
 */
#pragma once

#include "run/remeasure.h"
#include "store/runs.h"

typedef struct {
    RunRecord *run;
    const char *suites[2]; /* as the run names them: NAME@A and NAME@B */
    RunSpec spec;
    Target versions[2];
    Remeasurement remeasurement;
    size_t rounds_done;
} AbRun;

/* Sweeps `versions` in place of `spec.targets`. The run stays unfinished until ab_run_end(). */
[[nodiscard]] AbRun *ab_run_begin(RunSpec spec, const Target versions[2], Arena *arena);
/* Measures `count` more rounds of the problems with these ids, or of all problems if there are no ids. */
void ab_run_add_rounds(AbRun *ab_run, size_t count, Ids problems);
/* Marks the run as complete. */
void ab_run_end(AbRun *ab_run);
