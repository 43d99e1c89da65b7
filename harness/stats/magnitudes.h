/* Estimates the typical magnitude of an array's numbers, some of which may be masks or sentinels. No I/O. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static constexpr size_t MAGNITUDE_BINS = 2048;

/* A histogram with one bin for each binary exponent. Starts as {}. */
typedef struct {
    struct MagnitudeBin {
        uint64_t count;
        double least, most;
    } bins[MAGNITUDE_BINS];
    bool has_zero;
} Magnitudes;

/* Ignores NaN and infinities. */
void magnitudes_add(Magnitudes *magnitudes, double number);
void magnitudes_join(Magnitudes *magnitudes, const Magnitudes *others);

/* Returns roughly the median magnitude. A value that only repeats counts once. An isolated group of values
 * that spans less than a factor of two is left out, because it is a mask or needs no allowance for
 * cancellation. If that leaves nothing, `*is_spread` is false and the result is the smallest magnitude. */
double magnitudes_typical(const Magnitudes *magnitudes, bool *is_spread);
