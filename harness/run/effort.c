#include "run/effort.h"

const EffortLimits *effort_limits(Effort effort) {
    static const EffortLimits limits[] = {
        [EFFORT_QUICK] = {128, 60, 15, 3, 2, 3, 0.1},
        [EFFORT_NORMAL] = {512, 250, 60, 5, 4, 8, 0.5},
        [EFFORT_FULL] = {4096, 1500, 600, 10, 8, 24, 3},
    };
    return &limits[effort];
}
