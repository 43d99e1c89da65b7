/* Measures the effect of one tuning axis on the time. No I/O, no allocation. */
#pragma once

#include <stddef.h>

/* One measured configuration. */
typedef struct {
    size_t value;   /* the position of its value on the axis */
    double time_ns; /* NAN where it has no time */
} AxisSample;

/* Writes the cost of each of the axis's values: its best time divided by `winner_ns`, at least 1, or NAN
 * where it has no time. Using the best time lets the other axes make up for a value, and does not depend on
 * how many bad configurations the search tried. Returns the largest cost, or NAN where fewer than two values
 * have a time. */
double axis_effect_of(const AxisSample *samples, size_t count, double winner_ns, double *costs,
                      size_t value_count);
