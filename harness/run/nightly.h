/* One nightly run: the pinned configurations, a sweep where one is due, and a second look at suspects. */
#pragma once

#include "query/findings.h"
#include "run/run.h"

typedef struct {
    size_t workers;    /* that measure each series; at least 1 */
    double sweep_days; /* between two sweeps of a series */
} NightlyRule;

/* Waits for any other nightly on the same hardware, measures, and judges the run. */
Findings nightly_run(RunSpec spec, NightlyRule rule, Arena *arena);
