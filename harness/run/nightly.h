/* A nightly run measures the pinned configurations, sweeps the series that are due for it, and measures
 * suspected slowdowns again. */
#pragma once

#include "query/findings.h"
#include "run/spec.h"

typedef struct {
    size_t workers;    /* how many measure each series; at least 1 */
    double sweep_days; /* the time between two sweeps of a series */
} NightlyRule;

/* Waits for any other nightly run on the same hardware, measures, and compares the run with its history. */
Findings nightly_run(RunSpec spec, NightlyRule rule, Arena *arena);
