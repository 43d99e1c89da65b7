/* Findings that need no statistics: what was there and is gone, and what gave no time. */
#include <string.h>

#include "base/files.h"
#include "query/filter.h"
#include "query/findings.h"
#include "store/old_json.h"
#include "suite/targets.h"

static int tonight_of(const Findings *findings) {
    return (int)findings->history->run_count - 1;
}

static bool has_sibling(const Findings *findings, const HistoryDevice *device, const Workload *workload,
                        bool of_benchmark) {
    for (const Judged *judged = findings->judged;
         judged && judged < findings->judged + findings->judged_count; judged++) {
        const Workload *other = judged->series->workload;
        if (text_equal(other->suite, workload->suite) &&
            (!of_benchmark ||
             (judged->device == device && text_equal(other->benchmark, workload->benchmark))))
            return true;
    }
    return false;
}

/* Whether the run named this benchmark, or took its suite whole. */
static bool is_targeted(const Findings *findings, const OldJson *selection, const Workload *workload) {
    const char *prefix = arena_format(findings->arena, "%s/", workload->suite);
    bool is_picked_from = false;
    for (const OldJson *target = old_json_first(selection, "targets"); target && target->text;
         target = target->next) {
        const char *name = targets_plain_name(findings->arena, target->text);
        bool picks = text_starts_with(name, prefix);
        if (text_equal(name, workload->suite) ||
            (picks && text_equal(name + strlen(prefix), workload->benchmark)))
            return true;
        is_picked_from |= picks;
    }
    return !is_picked_from && has_sibling(findings, nullptr, workload, false);
}

static bool is_missing(const Findings *findings, const OldJson *selection, const HistoryDevice *device,
                       const HistorySeries *series) {
    if (series->seen_night == tonight_of(findings) || series->timed_night == NEVER ||
        series->excuse == EXCUSED_ABSENCE)
        return false;
    return series->had_same_targets ||
           (is_targeted(findings, selection, series->workload) &&
            (series->had_same_sizes || !has_sibling(findings, device, series->workload, true)));
}

/* Whether the --device of a run selects a device of its history. Indices say nothing of a device that is
 * gone. */
static bool selects_device(Arena *arena, const HistoryDevice *device, const char *selector) {
    Filter filter = {.devices = text_split(arena, selector ? selector : "", ",")};
    DeviceNames names = {device->device_id, device->name, device->type, device->platform, nullptr};
    return filter.devices.count && filter_takes_device(&filter, &names);
}

static void add_missing(Findings *findings, const OldJson *selection, const HistoryDevice *device) {
    bool is_gone = device->seen_night != tonight_of(findings);
    if (is_gone && !device->is_expected &&
        !selects_device(findings->arena, device, old_json_text(selection, "device")))
        return;
    for (const HistorySeries *series = device->series;
         series && series < device->series + device->series_count; series++) {
        if (!is_missing(findings, selection, device, series))
            continue;
        Finding *finding = findings_add(findings, FINDING_MISSING, device, is_gone ? nullptr : series,
                                        (is_gone ? device->seen_night : series->seen_night) + 1);
        finding->message = findings->run->state != RUN_COMPLETE ? "the run has not got as far as this"
                           : is_gone                            ? "the device is gone"
                                                                : "it is no longer measured";
        if (is_gone)
            return;
    }
}

static void add_failure(Findings *findings, const HistoryDevice *device, const HistorySeries *series,
                        const TrialRecord *trial, int since_night, const char *what) {
    Finding *finding = findings_add(findings, FINDING_FAILED, device, series, since_night);
    bool explains = trial->message && *trial->message;
    finding->config = (ConfigKey){trial->config, trial->local_size};
    finding->message =
        arena_format(findings->arena, "%s: %s%s%.*s", what, status_name(trial->status), explains ? ": " : "",
                     trial->status == STATUS_DISPUTED ? 2000 : 200, explains ? trial->message : "");
}

/* `trials` are those of one problem. It makes one finding at most, of its gravest kind. */
static void add_failed(Findings *findings, Results trials) {
    const HistoryDevice *device = history_device(findings->history, trials.rows->device->device_id);
    const HistorySeries *series = history_series(device, trials.rows->problem);
    if (!trials.rows->problem->is_finished || !series || series->excuse)
        return;
    const TrialRecord *pinned = nullptr, *telling = nullptr, *fresh = nullptr;
    bool has_figure = false;
    for (const Result *row = trials.rows; row < trials.rows + trials.count; row++) {
        const TrialRecord *trial = &row->trial;
        has_figure |= trial->is_best;
        if (status_has_time(trial->status))
            continue;
        if (config_key_equal((ConfigKey){trial->config, trial->local_size}, series->pinned))
            pinned = trial;
        if (!telling || telling->status == STATUS_SKIPPED)
            telling = trial;
        if (!fresh && status_is_fault(trial->status) &&
            !status_is_fault(journal_earlier_status(findings->store, row)))
            fresh = trial;
    }
    /* Another tool's file, or an export of format 1, does not say why something was skipped. */
    bool is_excused = trials.rows->problem->lacks || findings->run->origin == ORIGIN_IMPORTED;
    if (!has_figure && telling &&
        (series->timed_night != NEVER || telling->status != STATUS_SKIPPED || !is_excused))
        add_failure(findings, device, series, pinned ? pinned : telling,
                    series->timed_night == NEVER ? series->first_night : series->timed_night + 1,
                    telling->status == STATUS_DISPUTED ? "its configurations disagree"
                                                       : "no configuration gave a time");
    else if (pinned)
        add_failure(findings, device, series, pinned, series->pinned_night + 1,
                    "the pinned configuration failed");
    else if (fresh)
        add_failure(findings, device, series, fresh, tonight_of(findings), "a configuration newly failed");
}

void findings_add_absences(Findings *findings) {
    const char *text = findings->run->selection;
    const OldJson *selection = text ? old_json_parse(findings->store, findings->arena, text) : nullptr;
    for (size_t i = 0; i < findings->history->device_count; i++)
        add_missing(findings, selection, &findings->history->devices[i]);
    Results all = store_results(findings->store, findings->arena, (ResultScope){.run = findings->run->id});
    Results problem;
    for (size_t first = 0; first < all.count; first += problem.count)
        add_failed(findings, problem = results_of_problem(all, first));
}
