#include "query/findings.h"

#include <math.h>
#include <stdlib.h>

#include "model/doubts.h"
#include "query/findings_absent.h"
#include "query/findings_output.h"
#include "store/results.h"

static void add_time_finding(Findings *findings, const HistoryDevice *device, const HistorySeries *series,
                             ShiftVerdict verdict, bool is_best) {
    if (verdict.state < SHIFT_SUSPECT)
        return;
    FindingKind kind = verdict.state == SHIFT_SUSPECT  ? FINDING_SUSPECT
                       : verdict.state == SHIFT_FASTER ? FINDING_IMPROVEMENT
                       : series                        ? FINDING_REGRESSION
                                                       : FINDING_DEVICE_SHIFT;
    Finding *finding = findings_add(findings, kind, device, series, verdict.since);
    finding->ratio = verdict.ratio;
    finding->low = verdict.low;
    finding->high = verdict.high;
    finding->subject = is_best ? "best" : "pinned";
    if (series)
        finding->config = is_best ? series->winner : series->pinned;
    static const char *const subjects[2][2] = {{"the pinned configurations are", "the whole device is"},
                                               {"the pinned configuration is", "the best configuration is"}};
    finding->message = arena_format(findings->arena, "%s %s%s", subjects[series != nullptr][is_best],
                                    verdict.ratio > 1 ? "slower" : "faster",
                                    kind == FINDING_SUSPECT ? ", but not yet beyond doubt"
                                    : verdict.is_recurring  ? " on some nights, again and again"
                                                            : "");
}

/* If the pinned configuration is also the winner, both detectors see the same change, and it is reported
 * once. It is attributed to the best configuration only after a sweep has looked for a better one. */
static void judge_series(Findings *findings, const HistoryDevice *device, size_t number, int tonight) {
    const HistorySeries *series = &device->series[number];
    ShiftVerdict best = device_detector_verdict(device->best, number),
                 pinned = device_detector_verdict(device->pinned, number);
    *ARENA_PUSH(findings->arena, findings->judged, findings->judged_count) =
        (JudgedSeries){device, series, series->timed_night == tonight && best.state == SHIFT_LEARNING, {}};
    if (series->timed_night != tonight)
        return;
    bool pinned_is_winner = config_key_equal(series->pinned, series->winner);
    bool reports_pinned = series->pinned_night == tonight && pinned.state != SHIFT_FASTER &&
                          !(pinned.state == SHIFT_SUSPECT && best.state >= SHIFT_SUSPECT) &&
                          (!pinned_is_winner || (pinned.state == SHIFT_SLOWER && best.state != SHIFT_SLOWER));
    if (reports_pinned)
        add_time_finding(findings, device, series, pinned, false);
    if (!pinned_is_winner || !reports_pinned)
        add_time_finding(findings, device, series, best,
                         !pinned_is_winner || series->swept_night >= best.since);
}

static void judge_device(Findings *findings, const HistoryDevice *device, int tonight) {
    ShiftVerdict best = device_detector_verdict(device->best, WHOLE_DEVICE);
    ShiftVerdict pinned = device_detector_verdict(device->pinned, WHOLE_DEVICE);
    if (best.state != SHIFT_SLOWER && pinned.state == SHIFT_SLOWER)
        add_time_finding(findings, device, nullptr, pinned, false);
    else
        add_time_finding(findings, device, nullptr, best, true);
    for (size_t i = 0; i < device->series_count; i++)
        if (device->series[i].seen_night == tonight)
            judge_series(findings, device, i, tonight);
}

/* Notes the doubts about each winner, and checks whether its outputs changed. */
static void check_winners(Findings *findings) {
    Results winners = store_results(findings->store, findings->arena,
                                    (ResultScope){.run = findings->run->id, .only_winners = true});
    for (const Result *winner = winners.rows; winner && winner < winners.rows + winners.count; winner++) {
        Settings doubts = doubts_of(findings->arena, winner);
        const HistorySeries *series =
            doubts.count ? history_series(history_device(findings->history, winner->device->device_id),
                                          winner->problem)
                         : nullptr;
        for (size_t i = 0; series && i < findings->judged_count; i++)
            if (findings->judged[i].series == series)
                findings->judged[i].doubts = doubts;
        findings_add_changed_output(findings, winner);
    }
}

static int compare_by_severity(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    double size_a = fabs(log(a->ratio)), size_b = fabs(log(b->ratio));
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (size_a > size_b || size_a < size_b)
        return size_a > size_b ? -1 : 1;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (!a->series || !b->series)
        return !b->series - !a->series;
    /* The workloads are one array, in order of id. */
    return (a->series->workload > b->series->workload) - (a->series->workload < b->series->workload);
}

Findings findings_of(Store *store, Arena *arena, const RunRecord *run) {
    const History *history = history_replay(store, arena, run);
    Findings findings = {store, arena, run, .history = history};
    int tonight = (int)history->run_count - 1;
    for (size_t i = 0; i < history->device_count; i++)
        if (history->devices[i].seen_night == tonight)
            judge_device(&findings, &history->devices[i], tonight);
    findings_add_absences(&findings);
    check_winners(&findings);
    if (findings.count)
        qsort(findings.items, findings.count, sizeof *findings.items, compare_by_severity);
    return findings;
}
