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

enum { RECHECK_WORKERS = 4 };
static constexpr double TIMER_SLACK_DAYS = 0.25; /* so that a weekly sweep keeps its day */

typedef struct {
    const RunSpec *spec;
    NightlyRule rule;
    const History *past; /* nullptr on the first night */
} Night;

static const HistorySeries *series_before(const Night *night, const char *device_id,
                                          const ProblemRecord *problem) {
    return night->past ? history_series(history_device(night->past, device_id), problem) : nullptr;
}

static bool offers(const Outline *outline, const Axis *axis, const Setting *setting) {
    const Setting *stated = settings_find(outline->baseline, axis->name);
    return (stated && text_equal(stated->text, setting->text)) || axis_find(axis, setting) < axis->count;
}

/* A value that was taken out of the suite, or by --set, must not live on as a pinned one. */
static bool is_in_space(Arena *arena, const Outline *outline, ConfigKey key) {
    Settings config = settings_from_json(arena, key.config);
    for (const Axis *axis = outline->axes; axis < outline->axes + outline->axis_count; axis++) {
        const Setting local = {.text = key.local_size, .number = NAN};
        const Setting *setting =
            text_equal(axis->name, LOCAL_SIZE) ? &local : settings_find(config, axis->name);
        if (setting && !offers(outline, axis, setting))
            return false;
    }
    return true;
}

static bool is_sweep_due(const Night *night, const HistorySeries *series, const Device *device,
                         const ProblemRecord *problem) {
    if (series->swept_night == NEVER || series->timed_night != series->seen_night ||
        series->swept_source != history_source(problem->source_hash, problem->data_hash) ||
        !text_equal(series->swept_driver, device->driver))
        return true;
    double days = journal_days_since(night->spec->store, night->past->runs[series->swept_night].id);
    return days >= fmax(night->rule.sweep_days - TIMER_SLACK_DAYS, night->rule.sweep_days / 2);
}

static Shortlist choose_pinned(void *context, Occasion at) {
    const Night *night = context;
    const HistorySeries *series = series_before(night, at.device->device_id, at.problem);
    if (!series || !series->pinned.config)
        return (Shortlist){};
    ConfigKey keys[] = {series->pinned, series->winner};
    TrialRecord *trials = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (is_in_space(at.arena, at.outline, keys[i]))
            *ARENA_PUSH(at.arena, trials, count) =
                (TrialRecord){.config = keys[i].config, .local_size = keys[i].local_size};
    bool sweeps = count < COUNT_OF(keys) || is_sweep_due(night, series, at.device, at.problem);
    count -= count == 2 && config_key_equal(keys[0], keys[1]);
    return (Shortlist){.trials = trials, .count = count, .skips_search = !sweeps, .skips_baseline = !sweeps};
}

static void measure_owed(Rounds *rounds, const char *what) {
    for (size_t round = 1; rounds_measure(rounds, rounds->spec->targets); round++)
        if (!rounds->spec->is_quiet)
            note("measured %s in a fresh worker (%zu)", what, round);
}

static void enter_results(const Night *night, Rounds *rounds, const RunRecord *run) {
    Results all = store_results(night->spec->store, rounds->arena, (ResultScope){.run = run->id});
    const HistorySeries *series = nullptr;
    for (size_t i = 0; i < all.count; i++) {
        const Result *row = &all.rows[i];
        if (!i || row->problem != row[-1].problem)
            series = series_before(night, row->device->device_id, row->problem);
        ConfigKey key = {row->trial.config, row->trial.local_size};
        if (status_has_time(row->trial.status) &&
            (row->trial.is_best || (series && config_key_equal(key, series->pinned))))
            rounds_add(rounds, *row, true)->owed = night->rule.workers - 1;
    }
}

/* A slowdown that has already failed for nights needs no second look. */
static bool is_fresh_slowdown(const Findings *findings, const Finding *finding) {
    const History *history = findings->history;
    return finding->ratio > 1 && (finding->kind == FINDING_SUSPECT ||
                                  history->runs + history->run_count - finding->since <= DETECTOR_LAGS);
}

static bool enter_suspects(Rounds *rounds, const Findings *findings) {
    bool has_any = false;
    for (size_t i = 0; i < rounds->count; i++) {
        Repeat *repeat = &rounds->items[i];
        const HistoryDevice *device = history_device(findings->history, repeat->result.device->device_id);
        const HistorySeries *series = history_series(device, repeat->result.problem);
        for (size_t j = 0; j < findings->count; j++) {
            const Finding *finding = &findings->items[j];
            if (finding->device == device && (!finding->series || finding->series == series) &&
                is_fresh_slowdown(findings, finding) && status_has_time(repeat->result.trial.status))
                repeat->owed = RECHECK_WORKERS;
        }
        if (repeat->owed)
            journal_add_recheck(findings->store, findings->run->id, device->device_id, series->workload);
        has_any |= repeat->owed > 0;
    }
    return has_any;
}

static int by_hardware(const void *left, const void *right) {
    return strcmp(((const Device *)left)->hardware_id, ((const Device *)right)->hardware_id);
}

/* A campaign holds the hardware for one pass only. These further locks make one night end before the next
 * reads its history; they are taken in one order, so that two nights never wait for each other. */
static int *lock_all(Arena *arena, Devices devices) {
    Device *sorted = (Device *)memcpy(ARENA_NEW(arena, Device, devices.count), devices.items,
                                      devices.count * sizeof(Device));
    int *locks = ARENA_NEW(arena, int, devices.count);
    qsort(sorted, devices.count, sizeof *sorted, by_hardware);
    for (size_t i = 0; i < devices.count; i++) {
        Device key = sorted[i];
        key.hardware_id = arena_format(arena, "nightly-%s", key.hardware_id);
        locks[i] = i && by_hardware(&sorted[i - 1], &sorted[i]) == 0 ? -1 : lock_hardware(&key);
    }
    return locks;
}

Findings nightly_run(RunSpec spec, NightlyRule rule, Arena *arena) {
    int *locks = lock_all(arena, spec.devices);
    Settings conditions = conditions_read(arena, spec.targets);
    RunRecord last = {
        .id = store_latest_run(spec.store, (RunFilter){.host = host_name(arena),
                                                       .label = spec.label,
                                                       .except = spec.resumed ? spec.resumed->id : 0})};
    Night night = {&spec, rule, last.id ? history_replay(spec.store, arena, &last) : nullptr};
    spec.choose = choose_pinned;
    spec.context = &night;
    RunRecord *run = run_measure(&spec, arena);
    for (size_t i = 0; i < conditions.count; i++)
        journal_put_condition(spec.store, run->id, conditions.items[i].name, conditions.items[i].text);

    Rounds rounds = {&spec, .arena = arena};
    enter_results(&night, &rounds, run);
    measure_owed(&rounds, "every series");
    run_complete(&spec, run);
    Findings findings = findings_of(spec.store, arena, run);
    if (enter_suspects(&rounds, &findings)) {
        measure_owed(&rounds, "the suspects");
        run_complete(&spec, run);
        findings = findings_of(spec.store, arena, run);
    }
    for (size_t i = 0; i < spec.devices.count; i++)
        if (locks[i] >= 0)
            close(locks[i]);
    return findings;
}
