/* Cross-measuring. Searches on different devices and sizes try different configurations, so few
 * configurations have a time in all of a benchmark's problems. This fills in the times that are needed to
 * name the best one across all of them. */
#pragma once

#include "run/spec.h"

/* Measures the configurations that could be the best across a benchmark's problems wherever they have no
 * result, and adds them to the run. One that beats a problem's winner replaces it. Does nothing for a shard,
 * for a run of chosen configurations, or, unless `is_requested`, for a run of many benchmarks. */
void cross_measure(const RunSpec *spec, const RunRecord *run, bool is_requested);
