/* The ratio of two times, and whether it differs from 1 by more than noise. The samples of one process share
 * that process's noise, so each process's median counts as one observation. No I/O. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double *times_ns;
    size_t count;
} Times;

/* The variance of the logarithm of one run's time, with its degrees of freedom. */
typedef struct {
    double variance, freedom; /* `freedom` is 0 where the variance is unknown */
} Uncertainty;

/* Estimates it from the medians of the run's own workers. It is unknown with fewer than two. */
Uncertainty uncertainty_of_workers(Times medians);
/* Estimates it from the times of comparable runs, in chronological order, and overwrites them. It is unknown
 * with fewer than three. A single step change among them does not widen it. */
Uncertainty uncertainty_of_runs(Times times);

typedef enum : uint8_t { RATIO_SAME, RATIO_SLOWER, RATIO_FASTER, RATIO_UNCLEAR, RATIO_UNKNOWN } RatioVerdict;

typedef struct {
    double ratio, low, high; /* the second time over the first, with a 95% interval or NAN */
    double p_value;          /* the p-value; NAN where the noise between processes is unknown */
    RatioVerdict verdict;    /* set by time_ratio_judge() */
} TimeRatio;

/* Adds an interval and a p-value to `ratio`, by Welch's t-test. */
TimeRatio time_ratio_of(double ratio, Uncertainty first, Uncertainty second);
/* A paired test of workers that took turns: time i of each side is from round i. Needs two rounds. */
TimeRatio time_ratio_of_rounds(Times first, Times second);

/* Sets each verdict. A ratio is slower or faster if it differs from 1 by at least `least_change` (0.02 is 2%)
 * and is significant among all `count` ratios, by the Benjamini-Hochberg procedure. A large ratio that is
 * significant only on its own is unclear. A ratio without a p-value is unknown, unless it is small or its
 * interval contains 1. */
void time_ratio_judge(TimeRatio *const *ratios, size_t count, double least_change,
                      double false_discovery_rate);
/* Returns the geometric mean of judged ratios. Its interval assumes that all errors go the same way, as they
 * may on one machine. It counts as a change only if one of the ratios changed in the same direction. */
TimeRatio time_ratio_mean(TimeRatio *const *ratios, size_t count, double least_change);
