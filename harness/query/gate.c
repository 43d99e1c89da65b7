#include "query/gate.h"

#include <math.h>

/* Noise between processes never reaches this factor, so a ratio beyond it needs no interval. */
static constexpr double BEYOND_NOISE = 1.75;
/* A row is not judged if its interval reaches past the limit by this factor. */
static constexpr double TOO_WIDE = 1.25;

static GateOutcome gate_ratio(const Comparison *comparison, TimeRatio time_ratio) {
    double limit = 1 + fmax(comparison->most_change, comparison->least_change);
    if (time_ratio.ratio > limit * BEYOND_NOISE ||
        (time_ratio.verdict == RATIO_SLOWER && time_ratio.ratio > 1 + comparison->most_change))
        return GATE_FAILED;
    if (time_ratio.ratio * BEYOND_NOISE <= limit)
        return GATE_PASSED;
    return isnan(time_ratio.p_value) || time_ratio.ratio > limit || time_ratio.high > limit * TOO_WIDE
               ? GATE_UNJUDGED
               : GATE_PASSED;
}

static const char *advise_measuring(const Comparison *comparison, const ComparisonRow *row) {
    if (comparison->is_interleaved)
        return "the rounds are too noisy to tell. Measure on a quieter machine, or with more --rounds";
    if (comparison->metric && !comparison->metric->work)
        return "how this metric varies is known only from three or more runs with one label. Measure more "
               "runs";
    return isnan(row->time_ratio.p_value) ? "a side was measured in one process only. Measure each with "
                                            "'clsweep nightly --label NAME', or "
                                            "compare the two files"
                                          : "the processes differ too much to tell. Measure each side with "
                                            "more: 'clsweep nightly --label NAME "
                                            "--workers 9'";
}

GateOutcome gate_row(const Comparison *comparison, const ComparisonRow *row, const char **reason) {
    bool has_first = row->first && !row->first->absence, has_second = row->second && !row->second->absence;
    if (row->outputs && comparison->requires_same_outputs) {
        *reason = "the outputs differ. If that is intended, add --allow-different-outputs";
        return GATE_FAILED;
    }
    if (isnan(comparison->most_change))
        return GATE_PASSED;
    if (!has_second && (has_first || (row->second && row->second->result.trial.status != STATUS_SKIPPED))) {
        *reason = "B has no result";
        return GATE_FAILED;
    }
    if (!has_first || !has_second)
        return GATE_PASSED;
    GateOutcome outcome =
        isnan(row->time_ratio.ratio) ? GATE_UNJUDGED : gate_ratio(comparison, row->time_ratio);
    *reason = outcome == GATE_FAILED && comparison->metric
                  ? arena_format(comparison->arena, "%s is worse in B by a factor of %.3g",
                                 comparison->metric_name, row->time_ratio.ratio)
              : outcome == GATE_FAILED
                  ? arena_format(comparison->arena, "B takes %.3g times as long", row->time_ratio.ratio)
              : isnan(row->time_ratio.ratio) ? "the sides have different units"
                                             : advise_measuring(comparison, row);
    return outcome;
}

static void add_reason(Gate *gate, Arena *arena, GateOutcome outcome, const char *subject,
                       const char *reason) {
    if (outcome > gate->outcome)
        gate->outcome = outcome;
    *ARENA_PUSH(arena, gate->reasons.items, gate->reasons.count) =
        arena_format(arena, "%s: %s: %s.", outcome == GATE_FAILED ? "FAIL" : "NOT JUDGED", subject, reason);
}

Gate gate_of(const Comparison *comparison) {
    Arena *arena = comparison->arena;
    Gate gate = {GATE_PASSED, {}};
    size_t ratios = 0;
    for (const DevicePair *pair = comparison->items; pair < comparison->items + comparison->count; pair++) {
        ratios += pair->ratio_count;
        for (const ComparisonRow *row = pair->rows; row && row < pair->rows + pair->count; row++) {
            const char *reason;
            GateOutcome outcome = gate_row(comparison, row, &reason);
            if (outcome != GATE_PASSED)
                add_reason(&gate, arena, outcome, comparison_row_name(arena, row), reason);
        }
    }
    if (isnan(comparison->most_change))
        return gate;
    if (comparison->lost_column)
        add_reason(&gate, arena, GATE_FAILED, comparison->lost_column->device->name,
                   "B has no results on it");
    if (!ratios && gate.outcome == GATE_PASSED)
        add_reason(&gate, arena, GATE_UNJUDGED, "all", "no benchmark has a time on both sides");
    return gate;
}
