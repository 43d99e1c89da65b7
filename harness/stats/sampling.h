/* Decides when a configuration has been timed often enough, and how many launches make one sample. No I/O. */
#pragma once

#include <stddef.h>

static constexpr size_t SAMPLING_MOST = 64;

typedef struct {
    size_t least, most; /* samples; never more than SAMPLING_MOST are taken */
    double leader_ns;   /* the best median so far; NAN before there is one */
    double budget_ns;   /* a limit on wall time, which applies once there are `least` samples */
} SamplingRule;

/* Whether to stop. After `least` samples, sampling stops if the configuration clearly loses to the leader, if
 * its samples agree, or if the budget is spent. A launch of over a second is sampled only once, unless it is
 * within twice the leader's time. */
bool sampling_is_done(SamplingRule rule, const double *times_ns, size_t count, double elapsed_ns);

/* Returns how many launches to time as one sample. Each takes `launch_ns` on the device and `host_ns` on the
 * host, and the timer ticks every `resolution_ns`. */
size_t sampling_batch(double launch_ns, double host_ns, double resolution_ns);
