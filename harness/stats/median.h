/* The median and other order statistics, in linear time. No I/O, no allocation. */
#pragma once

#include <stddef.h>

/* Returns the value that would be at `rank`, from 0, after sorting. Reorders `values`. Needs rank < count. */
double value_of_rank(double *values, size_t count, size_t rank);
/* Reorders `values`. Needs count >= 1. */
double median_of(double *values, size_t count);
