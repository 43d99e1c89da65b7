#include "query/findings.h"
#include "model/doubts.h"
#include "store/read.h"

#include <math.h>
#include <stdlib.h>

const char *finding_kind_name(FindingKind kind) {
    static const char *const names[] = {"device_shift", "missing", "failed",     "output_changed",
                                        "regression",   "suspect", "improvement"};
    return names[kind];
}

bool finding_fails(const Finding *finding) {
    return finding->kind < FINDING_SUSPECT;
}

ExitCode findings_exit_code(const Findings *findings) {
    return findings->count && finding_fails(findings->items) ? EXIT_FINDING : EXIT_OK;
}

Finding *findings_add(Findings *findings, FindingKind kind, const HistoryDevice *device,
                      const HistorySeries *series, int since_night) {
    Finding *finding = ARENA_PUSH(findings->arena, findings->items, findings->count);
    *finding = (Finding){kind,
                         device,
                         series,
                         .ratio = NAN,
                         .low = NAN,
                         .high = NAN,
                         .since = &findings->history->runs[since_night]};
    finding->changed = journal_differences(findings->store, findings->arena, finding->since->id,
                                           device->device_id, series ? series->workload : nullptr);
    return finding;
}

static void add_change(Findings *findings, const HistoryDevice *device, const HistorySeries *series,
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
    static const char *const columns[2][2] = {{"the pinned configurations are", "the whole device is"},
                                              {"the pinned configuration is", "the best configuration is"}};
    finding->message = arena_format(findings->arena, "%s %s%s", columns[series != nullptr][is_best],
                                    verdict.ratio > 1 ? "slower" : "faster",
                                    kind == FINDING_SUSPECT ? ", but not yet beyond doubt"
                                    : verdict.is_recurring  ? " on some nights, again and again"
                                                            : "");
}

/* Where the pinned configuration is also the best, the two tracks tell one story. Until a sweep has looked
 * for a better one, that story is of the pinned configuration only. */
static void judge_series(Findings *findings, const HistoryDevice *device, size_t number, int tonight) {
    const HistorySeries *series = &device->series[number];
    ShiftVerdict best = device_detector_verdict(device->best, number),
                 pinned = device_detector_verdict(device->pinned, number);
    *ARENA_PUSH(findings->arena, findings->judged, findings->judged_count) =
        (Judged){device, series, series->timed_night == tonight && best.state == SHIFT_LEARNING, {}};
    if (series->timed_night != tonight)
        return;
    bool is_one = config_key_equal(series->pinned, series->winner);
    bool pinned_speaks = series->pinned_night == tonight && pinned.state != SHIFT_FASTER &&
                         !(pinned.state == SHIFT_SUSPECT && best.state >= SHIFT_SUSPECT) &&
                         (!is_one || (pinned.state == SHIFT_SLOWER && best.state != SHIFT_SLOWER));
    if (pinned_speaks)
        add_change(findings, device, series, pinned, false);
    if (!is_one || !pinned_speaks)
        add_change(findings, device, series, best, !is_one || series->swept_night >= best.since);
}

static void judge_device(Findings *findings, const HistoryDevice *device, int tonight) {
    ShiftVerdict best = device_detector_verdict(device->best, WHOLE_DEVICE);
    ShiftVerdict pinned = device_detector_verdict(device->pinned, WHOLE_DEVICE);
    if (best.state != SHIFT_SLOWER && pinned.state == SHIFT_SLOWER)
        add_change(findings, device, nullptr, pinned, false);
    else
        add_change(findings, device, nullptr, best, true);
    for (size_t i = 0; i < device->series_count; i++)
        if (device->series[i].seen_night == tonight)
            judge_series(findings, device, i, tonight);
}

static void look_at_winners(Findings *findings) {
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

static int gravest_first(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    double size_a = fabs(log(a->ratio)), size_b = fabs(log(b->ratio));
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (size_a > size_b || size_a < size_b)
        return size_a > size_b ? -1 : 1;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    int64_t id_a = a->series ? a->series->workload->id : 0, id_b = b->series ? b->series->workload->id : 0;
    return (id_a > id_b) - (id_a < id_b);
}

Findings findings_of(Store *store, Arena *arena, const RunRecord *run) {
    const History *history = history_replay(store, arena, run);
    Findings findings = {store, arena, run, .history = history};
    int tonight = (int)history->run_count - 1;
    for (size_t i = 0; i < history->device_count; i++)
        if (history->devices[i].seen_night == tonight)
            judge_device(&findings, &history->devices[i], tonight);
    findings_add_absences(&findings);
    look_at_winners(&findings);
    if (findings.count)
        qsort(findings.items, findings.count, sizeof *findings.items, gravest_first);
    return findings;
}
