/* Order statistics over launch times. No I/O, no allocation. */
#pragma once

#include <stddef.h>

typedef struct {
    double median_ns;
    double low_ns, high_ns; /* 95% interval of the median; NAN for one sample */
} Summary;

/* Sorts `times_ns` in place. Needs count >= 1 and times above 0. */
Summary summary_of(double *times_ns, size_t count);
