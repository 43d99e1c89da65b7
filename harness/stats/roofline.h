/* Compares a result with its device's roofline: the best bandwidth and arithmetic rate measured there. No
 * I/O. */
#pragma once

#include "base/memory.h"
#include "model/records.h"

/* The best rates of one device, in work per nanosecond; NAN where nothing was measured. */
typedef struct {
    double bytes_per_ns;      /* of the `stream` suite, from memory */
    double operations_per_ns; /* of the benchmark that the problem names as its `roof` */
} Roofline;

/* Returns the least time that the roofline allows, divided by `time_ns`; 1 is at the roofline. Returns NAN
 * where a rate that the problem depends on is unknown, or where its headline metric is no throughput. */
double roofline_share(Roofline roofline, const ProblemRecord *problem, double time_ns);

/* Whether that share is above the roofline by more than noise. */
bool roofline_exceeded(double share);
/* Returns why such a time cannot be true, or nullptr. A cache can explain a bandwidth above the roofline, but
 * not an arithmetic rate. */
const char *roofline_excess(Arena *arena, Roofline roofline, const ProblemRecord *problem, double time_ns);
