#include "stats/sampling.h"

#include <math.h>

static constexpr double CLEAR_LOSS_RATIO = 1.15;
static constexpr double AGREEMENT_RATIO = 1.005;
static constexpr double LONG_LAUNCH_NS = 1e9;

bool sampling_is_done(SamplingRule rule, const double *times_ns, size_t count, double elapsed_ns) {
    double fastest_ns = INFINITY, slowest_ns = 0;
    for (size_t i = 0; i < count; i++) {
        fastest_ns = fmin(fastest_ns, times_ns[i]);
        slowest_ns = fmax(slowest_ns, times_ns[i]);
    }
    if (count >= rule.most || count >= SAMPLING_MOST)
        return true;
    if (count < rule.least)
        return count > 0 && fastest_ns > LONG_LAUNCH_NS && !(fastest_ns < 2 * rule.leader_ns);
    return fastest_ns > CLEAR_LOSS_RATIO * rule.leader_ns || slowest_ns < AGREEMENT_RATIO * fastest_ns ||
           elapsed_ns > rule.budget_ns;
}

size_t sampling_batch(double launch_ns, double host_ns, double resolution_ns) {
    /* A sample of 50 timer ticks has little rounding error, and one of 50 us averages out a fine timer's
     * jitter. */
    double wanted_ns = fmax(50 * resolution_ns, 50e3), affordable_ns = fmax(1000 * resolution_ns, 2e6);
    double batch = fmin(ceil(wanted_ns / fmax(launch_ns, 1)), affordable_ns / fmax(host_ns, 1));
    return (size_t)fmax(1, fmin(batch, 4096));
}
