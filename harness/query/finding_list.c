#include "query/finding_list.h"

#include <math.h>

#include "store/past_results.h"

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
    finding->changed =
        store_changes_since_previous_run(findings->store, findings->arena, finding->since->id,
                                         device->device_id, series ? series->workload : nullptr);
    return finding;
}
