#include "analysis/roofline.h"

#include <math.h>

double roofline_share(Roofline roofline, const ProblemRecord *problem, double time_ns) {
    if (!problem->roof || problem->headline == HEADLINE_TIME || problem->headline == HEADLINE_LATENCY)
        return NAN;
    double operations = problem->flops > 0 ? problem->flops : problem->items;
    double memory_ns = problem->bytes > 0 ? problem->bytes / roofline.bytes_per_ns : 0;
    bool counts_arithmetic = operations > 0 && *problem->roof;
    double arithmetic_ns = counts_arithmetic ? operations / roofline.operations_per_ns : 0;
    if (isnan(memory_ns) || isnan(arithmetic_ns) || memory_ns + arithmetic_ns == 0)
        return NAN;
    return fmax(memory_ns, arithmetic_ns) / time_ns;
}

bool roofline_exceeded(double share) {
    return share > 1.05;
}
