/* One nightly run: the pinned configurations, a sweep where one is due, and a second look at suspects. */
#pragma once

#include "campaign/campaign.h"
#include "report/verdict/findings.h"

typedef struct {
    size_t workers;    /* that measure each series; at least 1 */
    double sweep_days; /* between two sweeps of a series */
} NightRule;

/* Waits for any other nightly on the same hardware, measures, and judges the run. */
Findings night_run(Campaign campaign, NightRule rule, Arena *arena);
