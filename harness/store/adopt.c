#include "store/adopt.h"

#include "store/sql.h"
#include "store/write.h"

static int progress_of(const char *state) {
    return text_equal(state, "complete") ? 2 : text_equal(state, "interrupted");
}

bool store_adopt_run(Store *store, RunRecord *run) {
    int stored = 0;
    bool is_measured = false;
    run->id = 0;
    sqlite3_stmt *row =
        sql_query(store, "SELECT id, state, origin = 'measured' FROM runs WHERE uuid = ?", "t", run->uuid);
    while (sql_next(store, row)) {
        run->id = sqlite3_column_int64(row, 0);
        stored = progress_of(sql_view(row, 1));
        is_measured = sqlite3_column_int(row, 2);
    }
    if (!run->id)
        store_add_run(store, run);
    else if (!is_measured && progress_of(run->state) > stored)
        store_set_run_state(store, run->id, run->state);
    return !is_measured && (stored < progress_of("complete") || stored == progress_of(run->state));
}

void store_adopt_device(Store *store, int64_t run, DeviceRecord *device) {
    device->id = SQL_RUN(store, "SELECT id FROM devices WHERE (run, device_id) = (?, ?)", "it", run,
                         device->device_id);
    if (!device->id)
        store_put_device(store, run, device);
    else if (device->facts)
        SQL_RUN(store, "UPDATE devices SET facts = ? WHERE id = ? AND facts IS NULL", "ti", device->facts,
                device->id);
}

bool store_adopt_problem(Store *store, int64_t device, ProblemRecord *problem) {
    if (store_add_problem(store, device, problem))
        return true;
    bool is_stale = false;
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT p.id, NOT is_finished"
                                  " FROM problems p JOIN workloads w ON w.id = p.workload"
                                  " WHERE (device, suite, benchmark, size) = (?1, ?2, ?3, ?4)",
                                  "ittt", device, problem->suite, problem->benchmark, problem->size);
    while (sql_next(store, row)) {
        problem->id = sqlite3_column_int64(row, 0);
        is_stale = problem->is_finished && sqlite3_column_int(row, 1);
    }
    if (is_stale) {
        SQL_RUN(store, "DELETE FROM trials WHERE problem = ?", "i", problem->id);
        store_put_problem(store, device, problem);
    }
    return false;
}

TrialAdoption store_adopt_trial(Store *store, int64_t problem, TrialRecord *trial) {
    if (store_add_trial(store, problem, trial))
        return TRIAL_ADDED;
    bool is_same = false;
    sqlite3_stmt *row =
        sql_query(store,
                  "SELECT id, status = ?4"
                  " AND coalesce(abs(coalesce(median_ns, published_rate) / ?5 - 1) < ?6, ?5 IS NULL)"
                  " FROM trials WHERE (problem, config, local_size) = (?1, ?2, ?3)",
                  "itttdd", problem, trial->config, trial->local_size, status_name(trial->status),
                  trial->published_rate > 0 ? trial->published_rate : trial->median_ns, ADOPT_TOLERANCE);
    while (sql_next(store, row)) {
        trial->id = sqlite3_column_int64(row, 0);
        is_same = sqlite3_column_int(row, 1);
    }
    return is_same ? TRIAL_KNOWN : TRIAL_DIFFERS;
}

void store_elect_winner(Store *store, int64_t problem, bool keep_marked) {
    int64_t winner = SQL_RUN(
        store,
        "SELECT id FROM trials WHERE problem = ? AND coalesce(median_ns, published_rate)"
        " ORDER BY is_best AND ? DESC, median_ns NULLS LAST, published_rate DESC, config, local_size LIMIT 1",
        "ib", problem, keep_marked);
    SQL_RUN(store,
            "UPDATE trials SET is_best = (id = ?2), is_tie = 0 WHERE problem = ?1 AND is_best != (id = ?2)",
            "ii", problem, winner);
}

bool store_awaits_samples(Store *store, int64_t trial) {
    SQL_RUN(store, "CREATE TEMP TABLE IF NOT EXISTS awaited (trial INTEGER PRIMARY KEY)", "");
    SQL_RUN(
        store,
        "INSERT OR IGNORE INTO awaited SELECT ?1 WHERE NOT EXISTS (SELECT 1 FROM samples WHERE trial = ?1)",
        "i", trial);
    return SQL_RUN(store, "SELECT 1 FROM awaited WHERE trial = ?", "i", trial);
}

void store_forget_awaited(Store *store) {
    sql_script(store, "DROP TABLE IF EXISTS temp.awaited");
}
