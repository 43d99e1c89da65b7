/* The ratio of two times, and whether it is more than noise. Samples of one process share its noise, so the
 * unit of evidence is the median of a process. No I/O. */
#pragma once

#include <stddef.h>

typedef struct {
    double *times_ns;
    size_t count;
} Times;

/* How far the logarithm of one run's figure may be off. */
typedef struct {
    double variance, freedom; /* freedom is 0 where that is unknown */
} Uncertainty;

/* From the medians of the run's own workers; needs two. */
Uncertainty uncertainty_of_workers(Times medians);
/* From the figures of like runs in order of time; needs three. One step among them does not widen it.
 * Overwrites them. */
Uncertainty uncertainty_of_runs(Times figures);

typedef enum { RATIO_SAME, RATIO_SLOWER, RATIO_FASTER, RATIO_UNCLEAR, RATIO_UNKNOWN } RatioVerdict;

typedef struct {
    double ratio, low, high; /* the second time over the first, with a 95% interval or NAN */
    double chance; /* of such a ratio from noise alone; NAN where the noise between processes is unknown */
    RatioVerdict verdict; /* set by time_ratio_judge() */
} TimeRatio;

TimeRatio time_ratio_of(double ratio, Uncertainty first, Uncertainty second);
/* Of workers that took turns: time i of each side is from the same round. Needs two rounds. */
TimeRatio time_ratio_of_rounds(Times first, Times second);

/* A change is at least `least_change` (0.02 is 2%), and stands out among `count` comparisons, by Benjamini
 * and Hochberg's rule at this `level`. Without a `chance`, an interval that holds 1 is still no change. A
 * large ratio whose interval misses 1, but that does not stand out, is unclear. */
void time_ratio_judge(TimeRatio *const *contrasts, size_t count, double least_change, double level);
/* The geometric mean. Its interval is as wide as if all errors went one way, which on one machine they may.
 * It changes only where one of the judged `contrasts` does.
 */
TimeRatio time_ratio_mean(TimeRatio *const *contrasts, size_t count, double least_change);
