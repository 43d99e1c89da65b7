#include "query/findings_absent.h"

#include <string.h>

#include "base/json.h"
#include "query/filter.h"
#include "store/past_results.h"
#include "store/results.h"
#include "suite/targets.h"

static int last_night(const Findings *findings) {
    return (int)findings->history->run_count - 1;
}

/* Returns whether the run measured anything of the workload's suite, or with `of_benchmark`, any size of its
 * benchmark on `device`. */
static bool measured_related(const Findings *findings, const HistoryDevice *device, const Workload *workload,
                             bool of_benchmark) {
    for (const JudgedSeries *judged = findings->judged;
         judged && judged < findings->judged + findings->judged_count; judged++) {
        const Workload *other = judged->series->workload;
        if (text_equal(other->suite, workload->suite) &&
            (!of_benchmark ||
             (judged->device == device && text_equal(other->benchmark, workload->benchmark))))
            return true;
    }
    return false;
}

/* Returns whether the run named this benchmark, or ran its whole suite. */
static bool is_targeted(const Findings *findings, const Json *selection, const Workload *workload) {
    const char *prefix = arena_format(findings->arena, "%s/", workload->suite);
    bool names_other_benchmarks = false;
    Strings targets = json_strings(findings->arena, json_member(selection, "targets"));
    for (size_t i = 0; i < targets.count; i++) {
        const char *name = targets_plain_name(findings->arena, targets.items[i]);
        bool is_of_suite = text_starts_with(name, prefix);
        if (text_equal(name, workload->suite) ||
            (is_of_suite && text_equal(name + strlen(prefix), workload->benchmark)))
            return true;
        names_other_benchmarks |= is_of_suite;
    }
    return !names_other_benchmarks && measured_related(findings, nullptr, workload, false);
}

static bool is_missing(const Findings *findings, const Json *selection, const HistoryDevice *device,
                       const HistorySeries *series) {
    if (series->seen_night == last_night(findings) || series->timed_night == NEVER ||
        series->excuse == EXCUSED_ABSENCE)
        return false;
    return series->had_same_targets ||
           (is_targeted(findings, selection, series->workload) &&
            (series->had_same_sizes || !measured_related(findings, device, series->workload, true)));
}

/* Returns whether a run's --device selects a device of its history. Indices are ignored, because they say
 * nothing about a device that is gone. */
static bool selects_device(Arena *arena, const HistoryDevice *device, const char *selector) {
    Filter filter = {.devices = text_split(arena, selector ? selector : "", ",")};
    DeviceNames names = {device->device_id, device->name, device->type, device->platform, nullptr};
    return filter.devices.count && filter_selects_device(&filter, &names);
}

static void add_missing(Findings *findings, const Json *selection, const HistoryDevice *device) {
    bool is_gone = device->seen_night != last_night(findings);
    if (is_gone && !device->is_expected &&
        !selects_device(findings->arena, device, json_text(selection, "device")))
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
    bool has_message = trial->message && *trial->message;
    finding->config = (ConfigKey){trial->config, trial->local_size};
    finding->message = arena_format(findings->arena, "%s: %s%s%.*s", what, status_name(trial->status),
                                    has_message ? ": " : "", trial->status == STATUS_DISPUTED ? 2000 : 200,
                                    has_message ? trial->message : "");
}

/* `trials` are those of one problem, which gets at most one finding, about its most serious failure. */
static void add_failed(Findings *findings, Results trials) {
    const HistoryDevice *device = history_device(findings->history, trials.rows->device->device_id);
    const HistorySeries *series = history_series(device, trials.rows->problem);
    if (!trials.rows->problem->is_finished || !series || series->excuse)
        return;
    const TrialRecord *pinned = nullptr, *typical = nullptr, *newly_failed = nullptr;
    bool has_figure = false;
    for (const Result *row = trials.rows; row < trials.rows + trials.count; row++) {
        const TrialRecord *trial = &row->trial;
        has_figure |= trial->is_best;
        if (status_has_time(trial->status))
            continue;
        if (config_key_equal((ConfigKey){trial->config, trial->local_size}, series->pinned))
            pinned = trial;
        if (!typical || typical->status == STATUS_SKIPPED)
            typical = trial;
        if (!newly_failed && status_is_fault(trial->status) &&
            !status_is_fault(store_previous_status(findings->store, row)))
            newly_failed = trial;
    }
    /* Another tool's file, or an export of format 1, does not say why something was skipped. */
    bool is_excused = trials.rows->problem->lacks || findings->run->origin == ORIGIN_IMPORTED;
    if (!has_figure && typical &&
        (series->timed_night != NEVER || typical->status != STATUS_SKIPPED || !is_excused))
        add_failure(findings, device, series, pinned ? pinned : typical,
                    series->timed_night == NEVER ? series->first_night : series->timed_night + 1,
                    typical->status == STATUS_DISPUTED ? "its configurations disagree"
                                                       : "no configuration gave a time");
    else if (pinned)
        add_failure(findings, device, series, pinned, series->pinned_night + 1,
                    "the pinned configuration failed");
    else if (newly_failed)
        add_failure(findings, device, series, newly_failed, last_night(findings),
                    "a configuration newly failed");
}

void findings_add_absences(Findings *findings) {
    const Json *selection = json_parse(findings->arena, findings->run->selection);
    for (size_t i = 0; i < findings->history->device_count; i++)
        add_missing(findings, selection, &findings->history->devices[i]);
    Results all = store_results(findings->store, findings->arena, (ResultScope){.run = findings->run->id});
    Results problem;
    for (size_t first = 0; first < all.count; first += problem.count)
        add_failed(findings, problem = results_of_problem(all, first));
}
