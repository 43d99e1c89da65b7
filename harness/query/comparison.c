#include "query/comparison.h"

#include <math.h>

#include "model/settings.h"
#include "stats/digest.h"
#include "store/repeats.h"

/* The chance of a verdict from noise alone. Rounds may be added and judged again, up to three times. */
static constexpr double LEVEL = 0.05;
static constexpr double LEVEL_OF_ROUNDS = 0.003;

typedef struct {
    Uncertainty doubt;
    const char *basis;
} Basis;

/* Workers of one run share the state of the machine; like runs show that part of the noise too. */
static Basis basis_of(Arena *arena, const SelectedResult *entry, const SelectedResult *other) {
    Store *store = entry->column->store;
    Uncertainty workers = uncertainty_of_workers(repeats_by_worker(store, arena, entry->result.trial.id));
    Uncertainty runs =
        uncertainty_of_runs(repeats_by_run(store, arena, &entry->result, other->result.run->id));
    if (!(runs.freedom > 0))
        return (Basis){workers, "workers"};
    return (Basis){{fmax(runs.variance, workers.variance), fmax(runs.freedom, workers.freedom)}, "runs"};
}

/* Of the logarithm, from the interval of the samples. */
static double own_reach(const SelectedResult *entry) {
    return log(entry->result.trial.ci_high_ns / entry->result.trial.ci_low_ns) / 2;
}

static bool has_one_size(const ComparisonRow *row) {
    return text_equal(row->first->result.problem->size, row->second->result.problem->size);
}

/* Of times; at different sizes, or where only a rate was published, of the times for the same work. */
static double ratio_of(const ComparisonRow *row) {
    double ratio = row->second->result.trial.median_ns / row->first->result.trial.median_ns;
    Rate first = row->first->rate, second = row->second->rate;
    if (has_one_size(row) && !isnan(ratio))
        return ratio;
    if (!text_equal(first.unit, second.unit))
        return NAN;
    return first.lower_is_better ? second.value / first.value : first.value / second.value;
}

/* Each round's best time, among the configurations that took part in all of them. */
static Times best_by_round(Arena *arena, const SelectedResult *entry) {
    Store *store = entry->column->store;
    Times best = repeats_by_worker(store, arena, entry->result.trial.id);
    Results trials = selection_trials(arena, entry);
    for (size_t i = 0; i < trials.count; i++) {
        Times own = repeats_by_worker(store, arena, trials.rows[i].trial.id);
        for (size_t round = 0; round < best.count && own.count == best.count; round++)
            best.times_ns[round] = fmin(best.times_ns[round], own.times_ns[round]);
    }
    return best;
}

static bool weigh_rounds(Arena *arena, ComparisonRow *row) {
    Times first = best_by_round(arena, row->first), second = best_by_round(arena, row->second);
    if (first.count != second.count || first.count < 2 || !has_one_size(row))
        return false;
    row->contrast = time_ratio_of_rounds(first, second);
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

static void weigh(const Comparison *comparison, ComparisonRow *row) {
    Arena *arena = comparison->arena;
    row->contrast = (TimeRatio){NAN, NAN, NAN, NAN, RATIO_UNKNOWN};
    row->basis = "none";
    if (!row->first || !row->second || row->first->absence || row->second->absence || isnan(ratio_of(row)))
        return;
    if (comparison->is_interleaved && weigh_rounds(arena, row))
        return;
    Basis first = basis_of(arena, row->first, row->second), second = basis_of(arena, row->second, row->first);
    /* How one device's runs vary is known as soon as either side has a history. */
    if (text_equal(row->first->result.device->device_id, row->second->result.device->device_id)) {
        if (!(first.doubt.freedom > 0) && text_equal(second.basis, "runs"))
            first = second;
        if (!(second.doubt.freedom > 0) && text_equal(first.basis, "runs"))
            second = first;
    }
    row->contrast = time_ratio_of(ratio_of(row), first.doubt, second.doubt);
    double reach = exp(hypot(own_reach(row->first), own_reach(row->second)));
    if (!isnan(row->contrast.chance)) {
        row->basis = text_equal(first.basis, second.basis) ? first.basis : "workers";
    } else if (isfinite(reach)) {
        row->contrast.low = row->contrast.ratio / reach;
        row->contrast.high = row->contrast.ratio * reach;
        row->basis = "one process";
    }
}

static const BenchmarkGroup *twin_topic(const Comparison *comparison, const Selection *selection,
                                        const BenchmarkGroup *benchmark_group) {
    if (comparison->has_one_pair)
        return selection->benchmark_groups;
    for (const BenchmarkGroup *twin = selection->benchmark_groups;
         twin && twin < selection->benchmark_groups + selection->benchmark_count; twin++)
        if (text_equal(twin->benchmark, benchmark_group->benchmark) &&
            (comparison->is_interleaved || text_equal(twin->suite, benchmark_group->suite)))
            return twin;
    return nullptr;
}

static const SelectedResult *twin_entry(const BenchmarkGroup *benchmark_group, const DeviceColumn *column,
                                        const SelectedResult *entry) {
    for (size_t i = 0; benchmark_group && i < benchmark_group->count; i++)
        if (benchmark_group->entries[i].column == column &&
            text_equal(benchmark_group->entries[i].result.problem->size, entry->result.problem->size))
            return &benchmark_group->entries[i];
    return nullptr;
}

static void add_row(const Comparison *comparison, DevicePair *pair, ComparisonRow row) {
    weigh(comparison, &row);
    compare_data(comparison->arena, &row);
    *ARENA_PUSH(comparison->arena, pair->rows, pair->count) = row;
}

/* Devices that chose different sizes can still be compared by their rates at the featured ones. */
static bool pair_by_rate(const Comparison *comparison, DevicePair *pair,
                         const BenchmarkGroup *benchmark_group, const BenchmarkGroup *twin) {
    const SelectedResult *first = selection_featured(benchmark_group, pair->first);
    const SelectedResult *second = twin ? selection_featured(twin, pair->second) : nullptr;
    if (!first || !second || text_equal(first->rate.unit, "ns") ||
        !text_equal(first->rate.unit, second->rate.unit))
        return false;
    for (const SelectedResult *entry = benchmark_group->entries;
         entry && entry < benchmark_group->entries + benchmark_group->count; entry++)
        if (entry->column == pair->first && twin_entry(twin, pair->second, entry))
            return false;
    add_row(comparison, pair, (ComparisonRow){benchmark_group, first, .second = second});
    return true;
}

static void add_unmatched(const Comparison *comparison, DevicePair *pair,
                          const BenchmarkGroup *benchmark_group, const BenchmarkGroup *twin) {
    for (const SelectedResult *entry = benchmark_group->entries;
         entry && entry < benchmark_group->entries + benchmark_group->count; entry++)
        if (entry->column == pair->second && !twin_entry(twin, pair->first, entry))
            add_row(comparison, pair, (ComparisonRow){benchmark_group, .second = entry});
}

static void pair_topics(const Comparison *comparison, DevicePair *pair, const Selection *first,
                        const Selection *second) {
    for (const BenchmarkGroup *benchmark_group = first->benchmark_groups;
         benchmark_group && benchmark_group < first->benchmark_groups + first->benchmark_count;
         benchmark_group++) {
        const BenchmarkGroup *twin = twin_topic(comparison, second, benchmark_group);
        if (pair_by_rate(comparison, pair, benchmark_group, twin))
            continue;
        for (const SelectedResult *entry = benchmark_group->entries;
             entry && entry < benchmark_group->entries + benchmark_group->count; entry++)
            if (entry->column == pair->first)
                add_row(
                    comparison, pair,
                    (ComparisonRow){benchmark_group, entry, .second = twin_entry(twin, pair->second, entry)});
        if (twin)
            add_unmatched(comparison, pair, twin, benchmark_group);
    }
    for (const BenchmarkGroup *benchmark_group = second->benchmark_groups;
         benchmark_group && benchmark_group < second->benchmark_groups + second->benchmark_count;
         benchmark_group++)
        if (!twin_topic(comparison, first, benchmark_group))
            add_unmatched(comparison, pair, benchmark_group, nullptr);
}

static void judge(const Comparison *comparison, DevicePair *pair) {
    TimeRatio **contrasts = nullptr;
    for (ComparisonRow *row = pair->rows; row && row < pair->rows + pair->count; row++)
        if (!isnan(row->contrast.ratio))
            *ARENA_PUSH(comparison->arena, contrasts, pair->ratio_count) = &row->contrast;
    time_ratio_judge(contrasts, pair->ratio_count, comparison->least_change,
                     comparison->is_interleaved ? LEVEL_OF_ROUNDS : LEVEL);
    pair->mean = time_ratio_mean(contrasts, pair->ratio_count, comparison->least_change);
}

/* The same device; else, as on runners that change their host name, one of the same name; else the only one.
 */
static const DeviceColumn *twin_subject(const Selection *first, const Selection *second,
                                        const DeviceColumn *column) {
    const DeviceColumn *namesake = nullptr;
    for (const DeviceColumn *twin = second->columns; twin && twin < second->columns + second->column_count;
         twin++) {
        if (text_equal(twin->device->device_id, column->device->device_id))
            return twin;
        if (!namesake && text_equal(twin->device->name, column->device->name))
            namesake = twin;
    }
    return namesake                                                ? namesake
           : first->column_count == 1 && second->column_count == 1 ? second->columns
                                                                   : nullptr;
}

void comparison_make(Comparison *comparison, const Selection *first, const Selection *second) {
    comparison->arena = first->arena;
    comparison->has_one_pair =
        comparison->is_interleaved && first->benchmark_count == 1 && second->benchmark_count == 1;
    bool has_pair = false;
    for (const DeviceColumn *column = first->columns; column && column < first->columns + first->column_count;
         column++) {
        const DeviceColumn *twin = twin_subject(first, second, column);
        if (!twin) {
            comparison->lost = column;
            continue;
        }
        DevicePair *pair = ARENA_PUSH(comparison->arena, comparison->items, comparison->count);
        *pair = (DevicePair){column, .second = twin};
        pair_topics(comparison, pair, first, second);
        judge(comparison, pair);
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
    if (!isnan(row->contrast.ratio))
        return names[row->contrast.verdict];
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
