#include "stats/summary.h"

#include <math.h>
#include <stdlib.h>

#include "stats/median.h"
#include "stats/student_t.h"

/* With fewer samples, even the smallest and the largest enclose the median less than 95 times in 100. */
static constexpr size_t FEWEST_FOR_RANKS = 6;

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Returns the greatest rank, from 0, whose sample lies above the true median with a probability of at
 * most 2.5%. */
static size_t lower_rank(size_t count) {
    double n = (double)count, log_term = -n * log(2), tail = 0;
    for (size_t rank = 0;; rank++) {
        tail += exp(log_term);
        if (tail > 0.025)
            return rank - 1;
        log_term += log((n - (double)rank) / ((double)rank + 1));
    }
}

/* Returns the factor by which the interval extends to each side. It is Student's interval on the logarithms,
 * widened because a median varies more than a mean. */
static double small_sample_factor(const double *times_ns, size_t count) {
    if (count < 2)
        return NAN;
    double n = (double)count, mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(times_ns[i]) / n;
    for (size_t i = 0; i < count; i++)
        squares += pow(log(times_ns[i]) - mean, 2);
    return exp(t_critical(n - 1) * (count > 2 ? 1.2 : 1) * sqrt(squares / (n - 1) / n));
}

Summary summary_of(double *times_ns, size_t count) {
    double median_ns = median_of(times_ns, count);
    qsort(times_ns, count, sizeof *times_ns, ascending);
    if (count < FEWEST_FOR_RANKS) {
        double factor = small_sample_factor(times_ns, count);
        return (Summary){median_ns, median_ns / factor, median_ns * factor};
    }
    size_t rank = lower_rank(count);
    return (Summary){median_ns, times_ns[rank], times_ns[count - 1 - rank]};
}
