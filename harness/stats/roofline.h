/* How near a result comes to what its own device was measured to do. No I/O. */
#pragma once

#include "base/memory.h"
#include "model/records.h"

/* The best rates of one device, in work per nanosecond; NAN where nothing was measured. */
typedef struct {
    double bytes_per_ns;      /* of the `stream` suite, from memory */
    double operations_per_ns; /* of the benchmark that the problem names as its `roof` */
} Roofline;

/* The least time that the roofline allows over the time taken: 1 is at the roofline. NAN where a rate that
 * the problem depends on is unknown, or its figure is no throughput. */
double roofline_share(Roofline roofline, const ProblemRecord *problem, double time_ns);

/* Above the roofline by more than noise. */
bool roofline_exceeded(double share);
/* Why such a time cannot be true, or nullptr. A cache explains a bandwidth above the roofline, and never
 * arithmetic. */
const char *roofline_excess(Arena *arena, Roofline roofline, const ProblemRecord *problem, double time_ns);
