#include "campaign/night.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "base/settings.h"
#include "campaign/conditions.h"
#include "campaign/lock.h"
#include "campaign/rounds.h"

enum { RECHECK_WORKERS = 4 };
static constexpr double TIMER_SLACK_DAYS = 0.25; /* so that a weekly sweep keeps its day */

typedef struct {
    const Campaign *campaign;
    NightRule rule;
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
static bool is_in_space(Store *store, Arena *arena, const Outline *outline, ConfigKey key) {
    Settings config = store_settings(store, arena, key.config);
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
    double days = journal_days_since(night->campaign->store, night->past->runs[series->swept_night].id);
    return days >= fmax(night->rule.sweep_days - TIMER_SLACK_DAYS, night->rule.sweep_days / 2);
}

static Shortlist choose_pinned(void *context, Occasion at) {
    const Night *night = context;
    const Campaign *campaign = night->campaign;
    const HistorySeries *series = series_before(night, at.device->device_id, at.problem);
    if (!series || !series->pinned.config)
        return (Shortlist){};
    ConfigKey keys[] = {series->pinned, series->winner};
    TrialRecord *trials = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (is_in_space(campaign->store, at.arena, at.outline, keys[i]))
            *ARENA_PUSH(at.arena, trials, count) =
                (TrialRecord){.config = keys[i].config, .local_size = keys[i].local_size};
    bool sweeps = count < COUNT_OF(keys) || is_sweep_due(night, series, at.device, at.problem);
    count -= count == 2 && config_key_equal(keys[0], keys[1]);
    return (Shortlist){.trials = trials, .count = count, .skips_search = !sweeps, .skips_baseline = !sweeps};
}

static void measure_owed(Rounds *rounds, const char *what) {
    for (size_t round = 1; rounds_measure(rounds, rounds->campaign->targets); round++)
        if (!rounds->campaign->is_quiet)
            note("measured %s in a fresh worker (%zu)", what, round);
}

static void enter_results(const Night *night, Rounds *rounds, const RunRecord *run) {
    Results all = store_results(night->campaign->store, rounds->arena, (ResultScope){.run = run->id});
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
                                  history->runs + history->run_count - finding->since <= TRACK_LAGS);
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

Findings night_run(Campaign campaign, NightRule rule, Arena *arena) {
    int *locks = lock_all(arena, campaign.devices);
    Settings conditions = conditions_read(arena, campaign.targets);
    RunRecord last = {.id = journal_latest_run(campaign.store, campaign.label, host_name(arena),
                                               campaign.resumed ? campaign.resumed->id : 0)};
    Night night = {&campaign, rule, last.id ? history_replay(campaign.store, arena, &last) : nullptr};
    campaign.choose = choose_pinned;
    campaign.context = &night;
    RunRecord *run = campaign_measure(&campaign, arena);
    for (size_t i = 0; i < conditions.count; i++)
        journal_put_condition(campaign.store, run->id, conditions.items[i].name, conditions.items[i].text);

    Rounds rounds = {&campaign, .arena = arena};
    enter_results(&night, &rounds, run);
    measure_owed(&rounds, "every series");
    campaign_complete(&campaign, run);
    Findings findings = findings_of(campaign.store, arena, run);
    if (enter_suspects(&rounds, &findings)) {
        measure_owed(&rounds, "the suspects");
        campaign_complete(&campaign, run);
        findings = findings_of(campaign.store, arena, run);
    }
    for (size_t i = 0; i < campaign.devices.count; i++)
        if (locks[i] >= 0)
            close(locks[i]);
    return findings;
}
