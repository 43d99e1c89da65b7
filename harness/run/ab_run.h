/* Two versions of a suite in one run. Each is swept; then both winners are timed on both sides, since
 * a sweep picks among near equals by chance. The sides take turns, benchmark by benchmark, in fresh workers,
 * so that whatever disturbs the machine falls on both. */
#pragma once

#include "run/remeasure.h"
#include "run/run.h"
#include "store/merge.h"

typedef struct {
    RunRecord *run;
    const char *suites[2]; /* as the run names them: NAME@A and NAME@B */
    RunSpec spec;
    Target versions[2];
    Rounds rounds;
    size_t rounds_done;
} AbRun;

/* Sweeps `versions`, which stand in for the campaign's targets. */
AbRun *ab_run_begin(RunSpec spec, const Target versions[2], Arena *arena);
/* Measures `count` more rounds of the problems with these record ids; with none, of all. */
void ab_run_add_rounds(AbRun *ab_run, size_t count, Ids problems);
void ab_run_end(AbRun *ab_run);
