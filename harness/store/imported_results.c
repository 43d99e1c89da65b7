#include "store/imported_results.h"

#include "store/results.h"
#include "store/runs.h"
#include "store/sql.h"

bool store_upsert_run(Store *store, RunRecord *run) {
    Arena arena = {};
    run->id = SQL_RUN(store, "SELECT id FROM runs WHERE uuid = ?", run->uuid);
    if (!run->id) {
        store_add_run(store, run);
        return true;
    }
    RunRecord stored = *store_read_run(store, &arena, run->id);
    arena_free(&arena);
    if (stored.origin == ORIGIN_MEASURED)
        return false;
    if (run->state > stored.state)
        store_set_run_state(store, run->id, run->state);
    return stored.state != RUN_COMPLETE || run->state == RUN_COMPLETE;
}

void store_upsert_device(Store *store, int64_t run, DeviceRecord *device) {
    device->id =
        SQL_RUN(store, "SELECT id FROM devices WHERE (run, device_id) = (?, ?)", run, device->device_id);
    if (!device->id)
        store_put_device(store, run, device);
    else if (device->facts)
        SQL_RUN(store, "UPDATE devices SET facts = ? WHERE id = ? AND facts IS NULL", device->facts,
                device->id);
}

bool store_upsert_problem(Store *store, int64_t device, ProblemRecord *problem) {
    if (store_add_problem(store, device, problem))
        return true;
    bool is_stale = false;
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT p.id, NOT is_finished"
                                  " FROM problems p JOIN workloads w ON w.id = p.workload"
                                  " WHERE (device, suite, benchmark, size) = (?1, ?2, ?3, ?4)",
                                  device, problem->suite, problem->benchmark, problem->size);
    while (sql_next(store, row)) {
        problem->id = sqlite3_column_int64(row, 0);
        is_stale = problem->is_finished && sqlite3_column_int(row, 1);
    }
    if (is_stale) {
        SQL_RUN(store, "DELETE FROM trials WHERE problem = ?", problem->id);
        store_put_problem(store, device, problem);
    }
    return false;
}

UpsertOutcome store_upsert_trial(Store *store, int64_t problem, TrialRecord *trial) {
    if (store_add_trial(store, problem, trial))
        return TRIAL_ADDED;
    bool is_same = false;
    sqlite3_stmt *row =
        SQL_QUERY(store,
                  "SELECT id, status = ?4"
                  " AND coalesce(abs(coalesce(median_ns, published_rate) / ?5 - 1) < ?6, ?5 IS NULL)"
                  " FROM trials WHERE (problem, config, local_size) = (?1, ?2, ?3)",
                  problem, trial->config, trial->local_size, status_name(trial->status),
                  trial->published_rate > 0 ? trial->published_rate : trial->median_ns, UPSERT_TOLERANCE);
    while (sql_next(store, row)) {
        trial->id = sqlite3_column_int64(row, 0);
        is_same = sqlite3_column_int(row, 1);
    }
    return is_same ? TRIAL_KNOWN : TRIAL_DIFFERS;
}

bool store_awaits_samples(Store *store, int64_t trial) {
    SQL_RUN(store, "CREATE TEMP TABLE IF NOT EXISTS awaited (trial INTEGER PRIMARY KEY)");
    SQL_RUN(
        store,
        "INSERT OR IGNORE INTO awaited SELECT ?1 WHERE NOT EXISTS (SELECT 1 FROM samples WHERE trial = ?1)",
        trial);
    return SQL_RUN(store, "SELECT 1 FROM awaited WHERE trial = ?", trial);
}

void store_forget_awaited(Store *store) {
    sql_script(store, "DROP TABLE IF EXISTS temp.awaited");
}
