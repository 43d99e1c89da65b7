#include "stats/roofline.h"

#include <math.h>

#include "base/text.h"

static bool has_roofline(const ProblemRecord *problem) {
    return problem->roof && problem->headline != HEADLINE_TIME && problem->headline != HEADLINE_LATENCY;
}

static double least_memory_ns(Roofline roofline, const ProblemRecord *problem) {
    return problem->bytes > 0 ? problem->bytes / roofline.bytes_per_ns : 0;
}

static double least_arithmetic_ns(Roofline roofline, const ProblemRecord *problem) {
    double operations = problem->flops > 0 ? problem->flops : problem->items;
    return operations > 0 && *problem->roof ? operations / roofline.operations_per_ns : 0;
}

double roofline_share(Roofline roofline, const ProblemRecord *problem, double time_ns) {
    if (!has_roofline(problem))
        return NAN;
    double memory_ns = least_memory_ns(roofline, problem),
           arithmetic_ns = least_arithmetic_ns(roofline, problem);
    double known_share = fmax(memory_ns, arithmetic_ns) / time_ns;
    /* Where one of the two rates is unknown, the other can still show that the time is above the roofline. */
    return (isnan(memory_ns + arithmetic_ns) && !roofline_exceeded(known_share)) || known_share == 0
               ? (double)NAN
               : known_share;
}

bool roofline_exceeded(double share) {
    return share > 1.05;
}

const char *roofline_excess(Arena *arena, Roofline roofline, const ProblemRecord *problem, double time_ns) {
    if (!has_roofline(problem))
        return nullptr;
    double arithmetic = least_arithmetic_ns(roofline, problem) / time_ns;
    double memory = least_memory_ns(roofline, problem) / time_ns;
    if (roofline_exceeded(arithmetic))
        return arena_format(
            arena,
            "its arithmetic is %.0f%% of the device's %s: the compiler may have removed the work, "
            "or the count or that peak is wrong",
            100 * arithmetic, problem->roof);
    if (roofline_exceeded(memory) && text_equal(problem->cache, "exceeds"))
        return arena_format(
            arena,
            "its bandwidth is %.0f%% of the device's best, with data too large for the caches: the "
            "count of bytes or that best is wrong",
            100 * memory);
    return nullptr;
}
