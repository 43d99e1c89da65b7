#include "model/metrics.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static double one_launch(const ProblemRecord *) {
    return 1;
}

static double bytes_moved(const ProblemRecord *problem) {
    return problem->bytes;
}

static double flops_done(const ProblemRecord *problem) {
    return problem->flops;
}

static double items_in_parallel(const ProblemRecord *problem) {
    return problem->item && problem->headline != HEADLINE_LATENCY ? problem->items : (double)NAN;
}

static double items_in_sequence(const ProblemRecord *problem) {
    return problem->item && problem->headline == HEADLINE_LATENCY ? problem->items : (double)NAN;
}

// clang-format off
const Metric metric_table[] = {
    [HEADLINE_TIME] =    {"median_ns",   "ns",      "Time",      BETTER_LOWER,  .work = one_launch,  .has_column = true,
                          .is_per_launch = true},
    [HEADLINE_BYTES] =   {"gb_per_s",    "GB/s",    "Bandwidth", BETTER_HIGHER, .work = bytes_moved, .has_column = true},
    [HEADLINE_FLOPS] =   {"gflop_per_s", "GFLOP/s", "Rate",      BETTER_HIGHER, .work = flops_done,  .has_column = true},
    [HEADLINE_ITEMS] =   {"g%s_per_s",   "G%s/s",   "Rate",      BETTER_HIGHER, .work = items_in_parallel},
    [HEADLINE_LATENCY] = {"ns_per_%s",   "ns/%s",   "Latency",   BETTER_LOWER,  .work = items_in_sequence},

    {"clock_mhz",     "MHz", "Clock",       BETTER_HIGHER,  .combine = COMBINE_LOWEST},
    {"temperature_c", "°C",  "Temperature", BETTER_LOWER,   .combine = COMBINE_HIGHEST},
    {"throttled",     "",    "Throttled",   BETTER_LOWER,   .combine = COMBINE_ANY,
     .doubt = "the device was throttled while it was timed"},
    {"slices",        "",    "Slices",      BETTER_NEITHER, .combine = COMBINE_HIGHEST},
    {},
};
// clang-format on

static const char *item_of(const ProblemRecord *problem) {
    return problem->item ? problem->item : "item";
}

static const char *name_for(Arena *arena, const Metric *metric, const ProblemRecord *problem) {
    return arena_format(arena, metric->name, item_of(problem));
}

static double derive(const Metric *metric, const ProblemRecord *problem, double time_ns) {
    double work = metric->work(problem);
    return metric->better == BETTER_LOWER ? time_ns / work : work / time_ns;
}

/* Whether `text` is `pattern`, with any word in place of its "%s". */
static bool fits_pattern(const char *text, const char *pattern) {
    const char *gap = strstr(pattern, "%s");
    if (!gap)
        return text_equal(text, pattern);
    return strlen(text) > strlen(pattern) - 2 && strncmp(text, pattern, (size_t)(gap - pattern)) == 0 &&
           text_ends_with(text, gap + 2);
}

static bool is_selectable(const Metric *metric) {
    return metric->better != BETTER_NEITHER && metric->combine != COMBINE_ANY;
}

const Metric *metric_require(const char *name) {
    for (const Metric *metric = metric_table; metric->name; metric++)
        if (is_selectable(metric) && fits_pattern(name, metric->name))
            return metric;
    static Text names; /* static, so that it is still reachable after fail() */
    for (const Metric *metric = metric_table; metric->name; metric++) {
        if (!is_selectable(metric))
            continue;
        text_add(&names, "%s", names.length ? ", " : "");
        text_add(&names, metric->name, "ITEM");
    }
    fail(EXIT_USAGE, "no metric is called '%s'. The metrics are %s.", name, text_string(&names));
}

const char *metric_quantity(const char *unit) {
    for (const Metric *metric = metric_table; metric->name; metric++)
        if (is_selectable(metric) && fits_pattern(unit, metric->unit))
            return metric->quantity;
    return metric_table[HEADLINE_TIME].quantity; /* a time that was scaled to µs, ms or s */
}

static Rate evaluate(const Metric *metric, const ProblemRecord *problem, const TrialRecord *trial) {
    bool lower_is_better = metric->better == BETTER_LOWER;
    Rate rate = {NAN, NAN, NAN, "", lower_is_better, metric->is_per_launch};
    snprintf(rate.unit, sizeof rate.unit, metric->unit, item_of(problem));
    if (!metric->work) {
        Arena arena = {};
        rate.value = metrics_value(settings_from_json(&arena, trial->metrics), metric->name);
        arena_free(&arena);
    } else if (trial->published_rate > 0 && metric == &metric_table[problem->headline]) {
        rate.value = trial->published_rate;
    } else {
        rate.value = derive(metric, problem, trial->median_ns);
        rate.low = derive(metric, problem, lower_is_better ? trial->ci_low_ns : trial->ci_high_ns);
        rate.high = derive(metric, problem, lower_is_better ? trial->ci_high_ns : trial->ci_low_ns);
    }
    return rate;
}

Rate rate_of(const ProblemRecord *problem, const TrialRecord *trial) {
    return evaluate(&metric_table[problem->headline], problem, trial);
}

Rate metric_of(const char *name, const ProblemRecord *problem, const TrialRecord *trial) {
    if (!name)
        return rate_of(problem, trial);
    const Metric *metric = metric_require(name);
    Rate rate = evaluate(metric, problem, trial);
    Arena arena = {};
    if (!text_equal(name, name_for(&arena, metric, problem))) /* the problem counts other items */
        rate.value = rate.low = rate.high = NAN;
    arena_free(&arena);
    return rate;
}

static const Metric *measured_metric(const char *name) {
    for (const Metric *metric = metric_table; metric->name; metric++)
        if (metric->combine != COMBINE_DERIVED && text_equal(metric->name, name))
            return metric;
    return nullptr;
}

double metrics_value(Settings metrics, const char *name) {
    const Setting *found = settings_find(metrics, name);
    if (found && found->is_boolean)
        return text_equal(found->text, "true");
    return found ? found->number : (double)NAN;
}

Settings metrics_add(Arena *arena, Settings metrics, const char *name, double value) {
    const Metric *metric = measured_metric(name);
    assert(metric && "a metric needs a row in metric_table");
    if (!isfinite(value) || (metric->combine == COMBINE_ANY && value == 0))
        return metrics;
    if (metric->combine == COMBINE_ANY)
        return settings_with(arena, metrics, (Setting){metric->name, "true", NAN, true});
    value = (metric->combine == COMBINE_LOWEST ? fmin : fmax)(value, metrics_value(metrics, name));
    return settings_with(arena, metrics,
                         (Setting){metric->name, arena_format(arena, "%.7g", value), value, false});
}

Settings metrics_combine(Arena *arena, Settings metrics, Settings later) {
    for (size_t i = 0; i < later.count; i++)
        if (measured_metric(later.items[i].name))
            metrics =
                metrics_add(arena, metrics, later.items[i].name, metrics_value(later, later.items[i].name));
    return metrics;
}

Settings metrics_of_suite(Arena *arena, Settings metrics) {
    Settings kept = {};
    for (size_t i = 0; i < metrics.count; i++)
        if (!measured_metric(metrics.items[i].name))
            *ARENA_PUSH(arena, kept.items, kept.count) = metrics.items[i];
    return kept;
}

char *metrics_json(Arena *arena, const ProblemRecord *problem, double median_ns, Settings measured,
                   Settings shares) {
    Arena scratch = {};
    Json *object = settings_object(&scratch, measured);
    for (const Metric *metric = metric_table; metric->name; metric++)
        if (metric->work && !metric->has_column && metric->work(problem) > 0)
            json_add_number(object, name_for(&scratch, metric, problem), derive(metric, problem, median_ns));
    Json *steps = shares.count ? json_add_object(object, "step_ns") : nullptr;
    for (size_t i = 0; i < shares.count; i++)
        json_add_number(steps, shares.items[i].name, round(shares.items[i].number * median_ns));
    char *json = json_compact(arena, object);
    arena_free(&scratch);
    return json;
}

Settings metrics_measured(Arena *arena, const ProblemRecord *problem, const char *json) {
    Settings all = settings_from_json(arena, json), measured = {};
    for (size_t i = 0; i < all.count; i++) {
        bool is_derived = text_equal(all.items[i].name, "step_ns");
        for (const Metric *metric = metric_table; metric->name; metric++)
            is_derived |= metric->work && text_equal(all.items[i].name, name_for(arena, metric, problem));
        if (!is_derived)
            *ARENA_PUSH(arena, measured.items, measured.count) = all.items[i];
    }
    return measured;
}
