#include "stats/axis_effect.h"

#include <math.h>

double axis_effect_of(const AxisSample *samples, size_t count, double winner_ns, double *costs,
                      size_t value_count) {
    for (size_t i = 0; i < value_count; i++)
        costs[i] = NAN;
    for (const AxisSample *sample = samples; sample < samples + count; sample++)
        if (sample->time_ns > 0)
            costs[sample->value] = fmin(costs[sample->value], fmax(1, sample->time_ns / winner_ns));
    double largest = NAN;
    size_t timed = 0;
    for (size_t i = 0; i < value_count; i++) {
        timed += costs[i] >= 1;
        largest = fmax(largest, costs[i]);
    }
    return timed > 1 ? largest : (double)NAN;
}
