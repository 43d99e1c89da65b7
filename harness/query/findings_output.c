#include "query/findings_output.h"

#include "stats/digest.h"
#include "store/past_results.h"

static bool has_same_source(const PastOutputs *left, const PastOutputs *right) {
    return history_source(left->source_hash, left->data_hash) ==
           history_source(right->source_hash, right->data_hash);
}

static const char *describe_difference(Arena *arena, const PastOutputs *reference, const PastOutputs *night) {
    DigestContext context = {has_same_source(reference, night), text_equal(reference->driver, night->driver)};
    return text_equal(reference->outputs, night->outputs)
               ? nullptr
               : digest_difference(arena, reference->outputs, night->outputs, context);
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
    const PastOutputs *nights = store_past_outputs(findings->store, &arena, winner, &count);
    const PastOutputs *reference = nights, *since = nullptr;
    const char *difference = nullptr;
    for (const PastOutputs *night = nights; night && night < nights + count; night++) {
        difference = night->is_accepted ? nullptr : describe_difference(&arena, reference, night);
        since = !difference ? nullptr : since ? since : night;
        /* A new source or driver may round differently, so its first night becomes the reference for later
         * nights. */
        if (!difference && (night->is_accepted || !has_same_source(reference, night) ||
                            !text_equal(night->driver, reference->driver)))
            reference = night;
    }
    if (since)
        findings_add(findings, FINDING_OUTPUT_CHANGED, device, series,
                     night_of(findings->history, since->run))
            ->message = arena_format(
            findings->arena, "its output is not that of run %lld: %s%s", (long long)reference->run,
            difference,
            text_equal(reference->inputs, winner->problem->inputs) ? "" : ", and its inputs differ too");
    arena_free(&arena);
}
