#include "analysis/rate.h"

#include <stdio.h>

static Rate work_per_time(double work, const char *what, const TrialRecord *trial) {
    Rate rate = {work / trial->median_ns, work / trial->ci_high_ns, work / trial->ci_low_ns, "", false};
    if (trial->published_rate > 0)
        rate.value = trial->published_rate;
    snprintf(rate.unit, sizeof rate.unit, "G%s/s", what);
    return rate;
}

static Rate time_per_work(double work, const char *what, const TrialRecord *trial) {
    Rate rate = {trial->median_ns / work, trial->ci_low_ns / work, trial->ci_high_ns / work, "ns", true};
    if (what)
        snprintf(rate.unit, sizeof rate.unit, "ns/%s", what);
    return rate;
}

Rate rate_of(const ProblemRecord *problem, const TrialRecord *trial) {
    switch (problem->headline) {
    case HEADLINE_BYTES:
        return work_per_time(problem->bytes, "B", trial);
    case HEADLINE_FLOPS:
        return work_per_time(problem->flops, "FLOP", trial);
    case HEADLINE_ITEMS:
        return work_per_time(problem->items, problem->item, trial);
    case HEADLINE_LATENCY:
        return time_per_work(problem->items, problem->item, trial);
    default:
        return time_per_work(1, nullptr, trial);
    }
}
