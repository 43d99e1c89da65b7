/* The typical size of an array's numbers, where some of them may be a mask or a sentinel. No I/O. */
#pragma once

#include <stdint.h>

enum { MAGNITUDE_BINS = 2048 };

/* A histogram with one bin for each binary exponent. Starts as {}. */
typedef struct {
    struct MagnitudeBin {
        uint64_t count;
        double least, most;
    } bins[MAGNITUDE_BINS];
    bool has_zero;
} Magnitudes;

/* NaN and infinities are passed over. */
void magnitudes_add(Magnitudes *magnitudes, double number);
void magnitudes_join(Magnitudes *magnitudes, const Magnitudes *others);

/* About the median size, leaving out values that only repeat, and groups that lie apart from the others
 * within a factor of two: those are masks, or need no allowance for cancellation. Where that leaves none it
 * is the smallest size, and `*is_spread` is false. */
double magnitudes_typical(const Magnitudes *magnitudes, bool *is_spread);
