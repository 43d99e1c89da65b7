#include "query/resume.h"

#include "store/catalog.h"
#include "store/results.h"
#include "store/runs.h"
#include "store/samples.h"

const RunRecord *resume_find_run(Store *store, Arena *arena, const char *host, const char *label,
                                 const char *selection) {
    int64_t id = store_latest_run(store, (RunFilter){.host = host,
                                                     .label = label,
                                                     .state = RUNS_UNFINISHED,
                                                     .only_measured = true,
                                                     .selection = selection});
    return id ? store_read_run(store, arena, id) : nullptr;
}

const char *resume_missing_device(Store *store, Arena *arena, int64_t run, Devices present) {
    DeviceRecords stored = store_devices_of_run(store, arena, run);
    for (size_t i = 0; i < stored.count; i++) {
        bool is_present = false;
        for (size_t j = 0; j < present.count; j++)
            is_present |= text_equal(present.items[j].device_id, stored.items[i].device_id);
        if (!is_present)
            return stored.items[i].name;
    }
    return nullptr;
}

int64_t resume_prepare_device(Store *store, int64_t run, const DeviceRecord *device) {
    Arena arena = {};
    DeviceRecords stored = store_devices_of_run(store, &arena, run);
    for (size_t i = 0; i < stored.count; i++)
        if (text_equal(stored.items[i].device_id, device->device_id) &&
            !text_equal(stored.items[i].driver, device->driver))
            store_clear_device(store, stored.items[i].id);
    arena_free(&arena);
    return store_last_worker(store, run);
}

/* A sweep in which configurations disagreed cannot be continued, because the database does not record which
 * of them agreed with each other. Nor can one whose outputs were checked by the "sampled" or "vote" methods
 * of format 1, which no longer count as checks. */
static bool can_continue_sweep(Results rows) {
    for (const Result *row = rows.rows; row < rows.rows + rows.count; row++) {
        const TrialRecord *trial = &row->trial;
        if (trial->status == STATUS_DISPUTED || trial->status == STATUS_NO_OUTPUT ||
            (trial->checked &&
             (text_equal(trial->checked, "sampled") || text_starts_with(trial->checked, "vote"))))
            return false;
    }
    return true;
}

bool resume_prepare_problem(Store *store, Arena *arena, int64_t device, const ProblemRecord *problem,
                            Results *rows) {
    int64_t id = store_problem_id(store, device, problem);
    *rows = id ? store_results(store, arena, (ResultScope){.problem = id}) : (Results){};
    if (!rows->count)
        return false;
    const ProblemRecord *stored = rows->rows->problem;
    if (text_equal(stored->source_hash, problem->source_hash) &&
        text_equal(stored->data_hash, problem->data_hash) &&
        (stored->is_finished || can_continue_sweep(*rows)))
        return stored->is_finished;
    store_clear_problem(store, id);
    *rows = (Results){};
    return false;
}
