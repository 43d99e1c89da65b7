/* A series whose outputs are no longer those of its first night, or of the night that was last accepted. */
#include "query/findings.h"

#include "stats/digest.h"
#include "store/journal.h"

static const char *difference_of(Arena *arena, const PastOutputs *settled, const PastOutputs *night) {
    DigestContext context = {settled->source == night->source, text_equal(settled->driver, night->driver)};
    return text_equal(settled->outputs, night->outputs)
               ? nullptr
               : digest_difference(arena, settled->outputs, night->outputs, context);
}

static int night_of(const History *history, int64_t run) {
    size_t night = history->run_count - 1;
    while (night && history->runs[night].id != run)
        night--;
    return (int)night;
}

void findings_add_changed_output(Findings *findings, const Result *winner) {
    const HistoryDevice *device = history_device(findings->history, winner->device->device_id);
    const HistorySeries *series =
        winner->problem->outputs ? history_series(device, winner->problem) : nullptr;
    if (!series)
        return;
    Arena arena = {};
    size_t count;
    const PastOutputs *nights = journal_outputs(findings->store, &arena, winner, series->workload, &count);
    const PastOutputs *settled = nights, *since = nullptr;
    const char *difference = nullptr;
    for (const PastOutputs *night = nights; night && night < nights + count; night++) {
        difference = night->is_accepted ? nullptr : difference_of(&arena, settled, night);
        since = !difference ? nullptr : since ? since : night;
        /* The rounding of a new source or driver is allowed for once, and later nights are held to it. */
        if (!difference && (night->is_accepted || night->source != settled->source ||
                            !text_equal(night->driver, settled->driver)))
            settled = night;
    }
    if (since)
        findings_add(findings, FINDING_OUTPUT_CHANGED, device, series,
                     night_of(findings->history, since->run))
            ->message = arena_format(
            findings->arena, "its output is not that of run %lld: %s%s", (long long)settled->run, difference,
            text_equal(settled->inputs, winner->problem->inputs) ? "" : ", and its inputs differ too");
    arena_free(&arena);
}
