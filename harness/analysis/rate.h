/* A time as the figure that its benchmark is known by. */
#pragma once

#include "base/records.h"

typedef struct {
    double value, low, high; /* low <= high; NAN where absent */
    char unit[48];           /* GB/s, GFLOP/s, Gpixel/s, ns/load, ns */
    bool lower_is_better;
} Rate;

Rate rate_of(const ProblemRecord *problem, const TrialRecord *trial);
