#include "run/nightly.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "model/settings.h"
#include "run/conditions.h"
#include "run/lock.h"
#include "run/remeasure.h"
#include "run/run.h"
#include "store/annotations.h"
#include "store/results.h"
#include "store/runs.h"

static constexpr size_t RECHECK_WORKERS = 4;
/* A sweep is due this much early, so that a weekly one stays on its weekday although start times vary. */
static constexpr double SCHEDULE_SLACK_DAYS = 0.25;

typedef struct {
    const RunSpec *spec;
    NightlyRule rule;
    const History *history; /* nullptr on the first night */
} NightlyState;

static const HistorySeries *find_past_series(const NightlyState *nightly, const char *device_id,
                                             const ProblemRecord *problem) {
    return nightly->history ? history_series(history_device(nightly->history, device_id), problem) : nullptr;
}

static bool has_value(const BenchmarkDefinition *definition, const Axis *axis, const Setting *setting) {
    const Setting *stated = settings_find(definition->baseline, axis->name);
    return (stated && text_equal(stated->text, setting->text)) || axis_find(axis, setting) < axis->count;
}

/* A pinned configuration is dropped once one of its values has been removed from the suite, or by --set. */
static bool is_in_space(Arena *arena, const BenchmarkDefinition *definition, ConfigKey key) {
    Settings config = settings_from_json(arena, key.config);
    for (const Axis *axis = definition->axes; axis < definition->axes + definition->axis_count; axis++) {
        const Setting local = {.text = key.local_size, .number = NAN};
        const Setting *setting =
            text_equal(axis->name, LOCAL_SIZE) ? &local : settings_find(config, axis->name);
        if (setting && !has_value(definition, axis, setting))
            return false;
    }
    return true;
}

/* A series is swept if it never was, if its last night gave no time, if its source, data or driver has
 * changed, or if enough days have passed. */
static bool is_sweep_due(const NightlyState *nightly, const HistorySeries *series, const Device *device,
                         const ProblemRecord *problem) {
    if (series->swept_night == NEVER || series->timed_night != series->seen_night ||
        series->swept_source != history_source(problem->source_hash, problem->data_hash) ||
        !text_equal(series->swept_driver, device->driver))
        return true;
    double days = store_run_age_days(nightly->spec->store, nightly->history->runs[series->swept_night].id);
    return days >= fmax(nightly->rule.sweep_days - SCHEDULE_SLACK_DAYS, nightly->rule.sweep_days / 2);
}

static ChosenConfigs choose_pinned(void *context, ProblemContext current) {
    const NightlyState *nightly = context;
    const HistorySeries *series = find_past_series(nightly, current.device->device_id, current.problem);
    if (!series || !series->pinned.config)
        return (ChosenConfigs){};
    ConfigKey keys[] = {series->pinned, series->winner};
    TrialRecord *trials = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (is_in_space(current.arena, current.definition, keys[i]))
            *ARENA_PUSH(current.arena, trials, count) =
                (TrialRecord){.config = keys[i].config, .local_size = keys[i].local_size};
    bool sweeps = count < COUNT_OF(keys) || is_sweep_due(nightly, series, current.device, current.problem);
    count -= count == 2 && config_key_equal(keys[0], keys[1]);
    return (ChosenConfigs){
        .trials = trials, .count = count, .skips_search = !sweeps, .skips_baseline = !sweeps};
}

static void measure_all_rounds(Remeasurement *remeasurement, const char *what) {
    for (size_t round = 1; remeasure_round(remeasurement, remeasurement->spec->targets); round++)
        if (!remeasurement->spec->is_quiet)
            note("measured %s in a fresh worker (round %zu)", what, round);
}

static void add_winners_and_pinned(const NightlyState *nightly, Remeasurement *remeasurement,
                                   const RunRecord *run) {
    Results all = store_results(nightly->spec->store, remeasurement->arena, (ResultScope){.run = run->id});
    const HistorySeries *series = nullptr;
    for (size_t i = 0; i < all.count; i++) {
        const Result *row = &all.rows[i];
        if (!i || row->problem != row[-1].problem)
            series = find_past_series(nightly, row->device->device_id, row->problem);
        ConfigKey key = {row->trial.config, row->trial.local_size};
        if (status_has_time(row->trial.status) &&
            (row->trial.is_best || (series && config_key_equal(key, series->pinned))))
            remeasure_add(remeasurement, *row, true)->rounds_left = nightly->rule.workers - 1;
    }
}

/* A slowdown that has already been reported for several nights need not be measured again. */
static bool is_recent_slowdown(const Findings *findings, const Finding *finding) {
    const History *history = findings->history;
    return finding->ratio > 1 &&
           (finding->kind == FINDING_SUSPECT ||
            history->runs + history->run_count - finding->since <= DETECTOR_VERDICT_NIGHTS);
}

/* Gives more rounds to the results that recently became slower. Returns whether there are any. */
static bool schedule_rechecks(Remeasurement *remeasurement, const Findings *findings) {
    bool has_any = false;
    for (size_t i = 0; i < remeasurement->count; i++) {
        RemeasuredResult *item = &remeasurement->items[i];
        const HistoryDevice *device = history_device(findings->history, item->result.device->device_id);
        const HistorySeries *series = history_series(device, item->result.problem);
        for (size_t j = 0; j < findings->count; j++) {
            const Finding *finding = &findings->items[j];
            if (finding->device == device && (!finding->series || finding->series == series) &&
                is_recent_slowdown(findings, finding) && status_has_time(item->result.trial.status))
                item->rounds_left = RECHECK_WORKERS;
        }
        if (item->rounds_left)
            store_add_recheck(findings->store, findings->run->id, device->device_id, series->workload);
        has_any |= item->rounds_left > 0;
    }
    return has_any;
}

static int by_hardware(const void *left, const void *right) {
    return strcmp(((const Device *)left)->hardware_id, ((const Device *)right)->hardware_id);
}

/* A run holds a device's lock only while it measures. These further locks make one nightly run end before the
 * next reads its history. They are taken in a fixed order, so that two nightly runs cannot deadlock. Returns
 * a descriptor, or -1, for each device. */
static int *lock_for_night(Arena *arena, Devices devices) {
    Device *sorted = (Device *)memcpy(ARENA_NEW(arena, Device, devices.count), devices.items,
                                      devices.count * sizeof(Device));
    int *locks = ARENA_NEW(arena, int, devices.count);
    qsort(sorted, devices.count, sizeof *sorted, by_hardware);
    for (size_t i = 0; i < devices.count; i++)
        locks[i] = i && by_hardware(&sorted[i - 1], &sorted[i]) == 0 ? -1 : lock_nightly(&sorted[i]);
    return locks;
}

Findings nightly_run(RunSpec spec, NightlyRule rule, Arena *arena) {
    int *locks = lock_for_night(arena, spec.devices);
    Settings conditions = conditions_read(arena, spec.targets);
    RunRecord previous = {
        .id = store_latest_run(spec.store, (RunFilter){.host = host_name(arena),
                                                       .label = spec.label,
                                                       .except = spec.resumed ? spec.resumed->id : 0})};
    NightlyState nightly = {&spec, rule,
                            previous.id ? history_replay(spec.store, arena, &previous) : nullptr};
    spec.choose_configs = choose_pinned;
    spec.context = &nightly;
    RunRecord *run = run_measure(&spec, arena);
    for (size_t i = 0; i < conditions.count; i++)
        store_put_condition(spec.store, run->id, conditions.items[i].name, conditions.items[i].text);

    Remeasurement remeasurement = {&spec, .arena = arena};
    add_winners_and_pinned(&nightly, &remeasurement, run);
    measure_all_rounds(&remeasurement, "every series");
    run_complete(&spec, run);
    Findings findings = findings_of(spec.store, arena, run);
    if (schedule_rechecks(&remeasurement, &findings)) {
        measure_all_rounds(&remeasurement, "the suspected slowdowns");
        run_complete(&spec, run);
        findings = findings_of(spec.store, arena, run);
    }
    for (size_t i = 0; i < spec.devices.count; i++)
        if (locks[i] >= 0)
            close(locks[i]);
    return findings;
}
