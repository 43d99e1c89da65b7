/* Statistics that a few wild values do not move. No I/O, no allocation. */
#pragma once

#include <stddef.h>

/* The value of this rank, from 0, in linear time. Reorders `values`. Needs rank < count. */
double value_of_rank(double *values, size_t count, size_t rank);
/* Reorders `values`. Needs count >= 1. */
double median_of(double *values, size_t count);

/* How many standard errors a 95% interval reaches to each side: Student's quantile. Needs freedom >= 1. */
double t_critical(double freedom);
/* The chance of lying this many standard errors off, to either side, by luck. Needs freedom >= 1. */
double t_p_value(double errors, double freedom);
