/* When one configuration has been timed enough. No I/O. */
#pragma once

#include <stddef.h>

enum { SAMPLING_MOST = 64 };

typedef struct {
    size_t least, most;
    double leader_ns; /* the best median so far; NAN before there is one */
    double budget_ns; /* of wall time, once `least` samples are in */
} SamplingRule;

bool sampling_is_done(SamplingRule rule, const double *times_ns, size_t count, double elapsed_ns);

/* How many launches of `launch_ns`, which each cost the host `host_ns`, make up one sample. */
size_t sampling_batch(double launch_ns, double host_ns, double resolution_ns);
