/* Searches on different devices and sizes try different configurations, so few have a time on all. */
#pragma once

#include "run/run.h"

/* Measures, where they are missing, the configurations that could be a benchmark's best across all its
 * problems, and adds them to the finished run. One that beats a winner there takes its place. Does nothing
 * for a campaign that was given its configurations or its share, nor, unless `is_asked_for`, for one of
 * many benchmarks. */
void cross_measure(const RunSpec *spec, const RunRecord *run, bool is_asked_for);
