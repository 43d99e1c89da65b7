#include "query/comparison.h"

#include <math.h>

#include "model/settings.h"
#include "query/trial_times.h"
#include "stats/digest.h"
#include "store/past_results.h"

/* The accepted probability of a verdict from noise alone. It is lower for rounds, because more rounds may be
 * added and judged again, up to three times. */
static constexpr double SIGNIFICANCE = 0.05;
static constexpr double SIGNIFICANCE_OF_ROUNDS = 0.003;

typedef struct {
    Uncertainty uncertainty;
    bool is_from_runs; /* Otherwise it is from the workers of one run. */
} SideNoise;

/* The workers of one run share the state of the machine. Similar runs show that part of the noise too, so
 * they are used where there are enough. */
static SideNoise estimate_noise(const Comparison *comparison, const SelectedResult *selected,
                                const SelectedResult *other) {
    Store *store = selected->column->store;
    Arena *arena = comparison->arena;
    /* A metric that follows from the time has the time's noise. Of the others, single workers' values are not
     * stored. */
    bool follows_time = !comparison->metric || comparison->metric->work;
    Uncertainty workers = uncertainty_of_workers(
        follows_time ? trial_times_by_worker(store, arena, selected->result.trial.id) : (Times){});
    Results similar = store_similar_winners(store, arena, &selected->result, other->result.run->id);
    Times values = {};
    for (size_t i = 0; i < similar.count; i++) {
        const Result *winner = &similar.rows[i];
        double value = follows_time
                           ? winner->trial.median_ns
                           : metric_of(comparison->metric_name, winner->problem, &winner->trial).value;
        if (value > 0)
            *ARENA_PUSH(arena, values.times_ns, values.count) = value;
    }
    Uncertainty runs = uncertainty_of_runs(values);
    if (!(runs.freedom > 0))
        return (SideNoise){workers, false};
    return (SideNoise){{fmax(runs.variance, workers.variance), fmax(runs.freedom, workers.freedom)}, true};
}

/* Returns half the width of the samples' interval, on a logarithmic scale. */
static double log_half_width(const SelectedResult *selected) {
    return log(selected->rate.high / selected->rate.low) / 2;
}

static bool has_one_size(const ComparisonRow *row) {
    return text_equal(row->first->result.problem->size, row->second->result.problem->size);
}

/* Returns B's time over A's. At different sizes, or if only a rate was published, these are the times for the
 * same amount of work. For another metric too, a ratio above 1 means that B is worse. */
static double ratio_of(const Comparison *comparison, const ComparisonRow *row) {
    double ratio = row->second->result.trial.median_ns / row->first->result.trial.median_ns;
    Rate first = row->first->rate, second = row->second->rate;
    if (!comparison->metric && has_one_size(row) && !isnan(ratio))
        return ratio;
    if (!text_equal(first.unit, second.unit))
        return NAN;
    return first.lower_is_better ? second.value / first.value : first.value / second.value;
}

/* Returns each round's best time, among the configurations that took part in all rounds. */
static Times best_by_round(Arena *arena, const SelectedResult *selected) {
    Store *store = selected->column->store;
    Times best = trial_times_by_worker(store, arena, selected->result.trial.id);
    Results trials = selection_trials(arena, selected);
    for (size_t i = 0; i < trials.count; i++) {
        Times own = trial_times_by_worker(store, arena, trials.rows[i].trial.id);
        for (size_t round = 0; round < best.count && own.count == best.count; round++)
            best.times_ns[round] = fmin(best.times_ns[round], own.times_ns[round]);
    }
    return best;
}

static bool estimate_ratio_from_rounds(Arena *arena, ComparisonRow *row) {
    Times first = best_by_round(arena, row->first), second = best_by_round(arena, row->second);
    if (first.count != second.count || first.count < 2 || !has_one_size(row))
        return false;
    row->time_ratio = time_ratio_of_rounds(first, second);
    row->basis = "rounds";
    return true;
}

static const char *input_difference(Arena *arena, const char *first, const char *second) {
    Settings sides[] = {settings_from_json(arena, first), settings_from_json(arena, second)};
    Text text = {};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            const char *name = sides[side].items[i].name;
            const Setting *a = settings_find(sides[0], name), *b = settings_find(sides[1], name);
            if (side ? !a : !b || !text_equal(a->text, b->text))
                text_add(&text, "%s'%s' is %s in A, and %s in B", text.length ? "; " : "", name,
                         a ? a->text : "absent", b ? b->text : "absent");
        }
    }
    return text.length ? text_finish(&text, arena) : nullptr;
}

static void compare_data(Arena *arena, ComparisonRow *row) {
    if (!row->first || !row->second || !has_one_size(row))
        return;
    const Result *a = &row->first->result, *b = &row->second->result;
    if (a->problem->inputs && b->problem->inputs)
        row->inputs = input_difference(arena, a->problem->inputs, b->problem->inputs);
    DigestContext context = {text_equal(a->problem->source_hash, b->problem->source_hash) &&
                                 text_equal(a->problem->data_hash, b->problem->data_hash),
                             text_equal(a->device->name, b->device->name) &&
                                 text_equal(a->device->driver, b->device->driver)};
    if (a->problem->outputs && b->problem->outputs)
        row->outputs = digest_difference(arena, a->problem->outputs, b->problem->outputs, context);
}

static void estimate_ratio(const Comparison *comparison, ComparisonRow *row) {
    Arena *arena = comparison->arena;
    row->time_ratio = (TimeRatio){NAN, NAN, NAN, NAN, RATIO_UNKNOWN};
    row->basis = "none";
    if (!row->first || !row->second || row->first->absence || row->second->absence ||
        isnan(ratio_of(comparison, row)))
        return;
    if (comparison->is_interleaved && estimate_ratio_from_rounds(arena, row))
        return;
    SideNoise first = estimate_noise(comparison, row->first, row->second),
              second = estimate_noise(comparison, row->second, row->first);
    /* How one device's runs vary is known as soon as either side has a history. */
    if (text_equal(row->first->result.device->device_id, row->second->result.device->device_id)) {
        if (!(first.uncertainty.freedom > 0) && second.is_from_runs)
            first = second;
        if (!(second.uncertainty.freedom > 0) && first.is_from_runs)
            second = first;
    }
    row->time_ratio = time_ratio_of(ratio_of(comparison, row), first.uncertainty, second.uncertainty);
    double margin = exp(hypot(log_half_width(row->first), log_half_width(row->second)));
    if (!isnan(row->time_ratio.p_value)) {
        row->basis = first.is_from_runs && second.is_from_runs ? "runs" : "workers";
    } else if (isfinite(margin)) {
        row->time_ratio.low = row->time_ratio.ratio / margin;
        row->time_ratio.high = row->time_ratio.ratio * margin;
        row->basis = "one process";
    }
}

static const BenchmarkGroup *matching_group(const Comparison *comparison, const Selection *selection,
                                            const BenchmarkGroup *group) {
    if (comparison->is_single_benchmark)
        return selection->benchmark_groups;
    for (const BenchmarkGroup *match = selection->benchmark_groups;
         match && match < selection->benchmark_groups + selection->benchmark_count; match++)
        if (text_equal(match->benchmark, group->benchmark) &&
            (comparison->is_interleaved || text_equal(match->suite, group->suite)))
            return match;
    return nullptr;
}

static const SelectedResult *matching_result(const BenchmarkGroup *group, const DeviceColumn *column,
                                             const SelectedResult *selected) {
    for (size_t i = 0; group && i < group->count; i++)
        if (group->results[i].column == column &&
            text_equal(group->results[i].result.problem->size, selected->result.problem->size))
            return &group->results[i];
    return nullptr;
}

static void add_row(const Comparison *comparison, DevicePair *pair, ComparisonRow row) {
    estimate_ratio(comparison, &row);
    compare_data(comparison->arena, &row);
    *ARENA_PUSH(comparison->arena, pair->rows, pair->count) = row;
}

/* Devices that chose different sizes can still be compared by their rates at the featured ones. */
static bool pair_by_rate(const Comparison *comparison, DevicePair *pair, const BenchmarkGroup *group,
                         const BenchmarkGroup *match) {
    const SelectedResult *first = selection_featured(group, pair->first);
    const SelectedResult *second = match ? selection_featured(match, pair->second) : nullptr;
    if (!first || !second || first->rate.is_per_launch || !text_equal(first->rate.unit, second->rate.unit))
        return false;
    for (const SelectedResult *selected = group->results;
         selected && selected < group->results + group->count; selected++)
        if (selected->column == pair->first && matching_result(match, pair->second, selected))
            return false;
    add_row(comparison, pair, (ComparisonRow){group, first, .second = second});
    return true;
}

static void add_unmatched(const Comparison *comparison, DevicePair *pair, const BenchmarkGroup *group,
                          const BenchmarkGroup *match) {
    for (const SelectedResult *selected = group->results;
         selected && selected < group->results + group->count; selected++)
        if (selected->column == pair->second && !matching_result(match, pair->first, selected))
            add_row(comparison, pair, (ComparisonRow){group, .second = selected});
}

static void pair_benchmarks(const Comparison *comparison, DevicePair *pair, const Selection *first,
                            const Selection *second) {
    for (const BenchmarkGroup *group = first->benchmark_groups;
         group && group < first->benchmark_groups + first->benchmark_count; group++) {
        const BenchmarkGroup *match = matching_group(comparison, second, group);
        if (pair_by_rate(comparison, pair, group, match))
            continue;
        for (const SelectedResult *selected = group->results;
             selected && selected < group->results + group->count; selected++)
            if (selected->column == pair->first)
                add_row(comparison, pair,
                        (ComparisonRow){group, selected,
                                        .second = matching_result(match, pair->second, selected)});
        if (match)
            add_unmatched(comparison, pair, match, group);
    }
    for (const BenchmarkGroup *group = second->benchmark_groups;
         group && group < second->benchmark_groups + second->benchmark_count; group++)
        if (!matching_group(comparison, first, group))
            add_unmatched(comparison, pair, group, nullptr);
}

static void judge_ratios(const Comparison *comparison, DevicePair *pair) {
    TimeRatio **ratios = nullptr;
    for (ComparisonRow *row = pair->rows; row && row < pair->rows + pair->count; row++)
        if (!isnan(row->time_ratio.ratio))
            *ARENA_PUSH(comparison->arena, ratios, pair->ratio_count) = &row->time_ratio;
    time_ratio_judge(ratios, pair->ratio_count, comparison->least_change,
                     comparison->is_interleaved ? SIGNIFICANCE_OF_ROUNDS : SIGNIFICANCE);
    pair->mean = time_ratio_mean(ratios, pair->ratio_count, comparison->least_change);
}

/* Returns the column of `second` to compare with `column`: the same device, else one of the same name, as on
 * CI runners whose host name changes, else the only one if each side has just one. */
static const DeviceColumn *matching_column(const Selection *first, const Selection *second,
                                           const DeviceColumn *column) {
    const DeviceColumn *same_name = nullptr;
    for (const DeviceColumn *match = second->columns; match && match < second->columns + second->column_count;
         match++) {
        if (text_equal(match->device->device_id, column->device->device_id))
            return match;
        if (!same_name && text_equal(match->device->name, column->device->name))
            same_name = match;
    }
    return same_name                                               ? same_name
           : first->column_count == 1 && second->column_count == 1 ? second->columns
                                                                   : nullptr;
}

void comparison_make(Comparison *comparison, const Selection *first, const Selection *second) {
    comparison->arena = first->arena;
    comparison->metric_name = first->filter->metric;
    comparison->metric = comparison->metric_name ? metric_require(comparison->metric_name) : nullptr;
    selection_require_metric(first);
    comparison->is_single_benchmark =
        comparison->is_interleaved && first->benchmark_count == 1 && second->benchmark_count == 1;
    bool has_pair = false;
    for (const DeviceColumn *column = first->columns; column && column < first->columns + first->column_count;
         column++) {
        const DeviceColumn *match = matching_column(first, second, column);
        if (!match) {
            comparison->lost_column = column;
            continue;
        }
        DevicePair *pair = ARENA_PUSH(comparison->arena, comparison->items, comparison->count);
        *pair = (DevicePair){column, .second = match};
        pair_benchmarks(comparison, pair, first, second);
        judge_ratios(comparison, pair);
        for (size_t i = 0; i < pair->count; i++)
            has_pair |= pair->rows[i].first && pair->rows[i].second;
    }
    if (!comparison->count)
        fail(EXIT_USAGE,
             "'%s' (%zu devices) and '%s' (%zu) have no device in common; name one on each side, as in "
             "RUN:DEVICE",
             comparison->first_name, first->column_count, comparison->second_name, second->column_count);
    if (!has_pair)
        fail(EXIT_USAGE, "'%s' and '%s' have no benchmark and size in common", comparison->first_name,
             comparison->second_name);
}

const char *comparison_verdict(const Comparison *comparison, const ComparisonRow *row) {
    Arena *arena = comparison->arena;
    static const char *const names[] = {"no change", "slower", "faster", "inconclusive",
                                        "uncertainty unknown"};
    if (row->outputs && comparison->requires_same_outputs)
        return "outputs differ";
    RatioVerdict verdict = row->time_ratio.verdict;
    if (comparison->metric && !isnan(row->time_ratio.ratio) &&
        (verdict == RATIO_SLOWER || verdict == RATIO_FASTER))
        return verdict == RATIO_SLOWER ? "worse" : "better";
    if (!isnan(row->time_ratio.ratio))
        return names[verdict];
    if (!row->first || !row->second)
        return row->first ? "only in A" : "only in B";
    if (row->second->absence)
        return arena_format(arena, "%s in B", row->second->absence);
    return row->first->absence ? arena_format(arena, "%s in A", row->first->absence) : "different units";
}

const char *comparison_row_name(Arena *arena, const ComparisonRow *row) {
    const char *size = (row->first ? row->first : row->second)->size_text;
    return arena_format(arena, "%s%s%s", row->benchmark_group->name, *size ? " " : "", size);
}
