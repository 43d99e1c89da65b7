/* Scaling and rounding a rate for display, to the digits that its interval supports. */
#pragma once

#include "model/metrics.h"

/* Converts a time in ns to the largest of µs, ms and s in which `typical`, also in ns, is at least 1. Returns
 * any other rate unchanged. */
Rate rounding_scale_unit(Rate rate, double typical);

/* A value and its margin of error, with only the digits that the interval supports. The margin is rounded up,
 * so that it covers the interval. It is nullptr if there is no interval. */
typedef struct {
    const char *value, *margin;
} RoundedRate;

RoundedRate rounding_with_margin(Arena *arena, Rate rate);
/* Returns the value with three significant digits, or with fewer if its interval supports fewer. */
const char *rounding_brief(Arena *arena, Rate rate);
