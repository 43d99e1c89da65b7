#include "store/resume.h"

#include "model/settings.h"
#include "store/sql.h"

void store_abandon_run(Store *store, int64_t run) {
    enum { PATIENCE_MS = 2000 };
    char sql[128];
    sqlite3_busy_timeout(store->db, PATIENCE_MS);
    sqlite3_exec(store->db, "ROLLBACK", nullptr, nullptr, nullptr);
    sqlite3_snprintf(sizeof sql, sql,
                     "UPDATE runs SET state = 'interrupted' WHERE id = %lld AND state = 'running'",
                     (long long)run);
    sqlite3_exec(store->db, sql, nullptr, nullptr, nullptr);
    sqlite3_wal_checkpoint(store->db, nullptr); /* so that a copy of the one file holds the rows */
}

const RunRecord *store_unfinished_run(Store *store, Arena *arena, const char *host, const char *label,
                                      const char *selection) {
    int64_t id = store_latest_run(store, (RunFilter){.host = host,
                                                     .label = label,
                                                     .state = RUNS_UNFINISHED,
                                                     .only_measured = true,
                                                     .selection = selection});
    return id ? store_read_run(store, arena, id) : nullptr;
}

const char *store_missing_device(Store *store, Arena *arena, int64_t run, Devices present) {
    const char *missing = nullptr;
    sqlite3_stmt *row = SQL_QUERY(store, "SELECT device_id, name FROM devices WHERE run = ?", run);
    while (sql_next(store, row)) {
        size_t i = 0;
        while (i < present.count && !text_equal(present.items[i].device_id, sql_view(row, 0)))
            i++;
        missing = i == present.count ? sql_text(arena, row, 1) : missing;
    }
    return missing;
}

#define UNFINISHED \
    "SELECT p.id FROM devices d JOIN problems p ON p.device = d.id WHERE run = ? AND NOT is_finished"

int64_t store_count_unfinished(Store *store, int64_t run) {
    return SQL_RUN(store, "SELECT count(*) FROM (" UNFINISHED ")", run);
}

void store_complete_run(Store *store, int64_t run) {
    store_begin(store);
    SQL_RUN(store, "DELETE FROM trials WHERE problem IN (" UNFINISHED ")", run);
    SQL_RUN(store, "DELETE FROM problems WHERE id IN (" UNFINISHED ")", run);
    SQL_RUN(store, "UPDATE runs SET state = 'complete' WHERE id = ?", run);
    store_commit(store);
}

int64_t store_resume_device(Store *store, int64_t run, const DeviceRecord *device) {
    int64_t changed =
        SQL_RUN(store, "SELECT id FROM devices WHERE run = ? AND device_id = ? AND driver IS NOT ?", run,
                device->device_id, device->driver);
    store_begin(store);
    SQL_RUN(store, "DELETE FROM trials WHERE problem IN (SELECT id FROM problems WHERE device = ?)", changed);
    SQL_RUN(store, "UPDATE problems SET is_finished = 0 WHERE device = ?", changed);
    store_commit(store);
    return SQL_RUN(store,
                   "SELECT max(worker) FROM devices d JOIN problems p ON p.device = d.id JOIN trials t ON "
                   "t.problem = p.id"
                   " JOIN samples s ON s.trial = t.id WHERE d.run = ?",
                   run);
}

/* The groups of a dispute are not stored, and format 1's "sampled" and "vote" are no checks today. */
static bool can_go_on(Results rows) {
    for (const Result *row = rows.rows; row < rows.rows + rows.count; row++) {
        const TrialRecord *trial = &row->trial;
        if (trial->status == STATUS_DISPUTED || trial->status == STATUS_NO_OUTPUT ||
            (trial->checked &&
             (text_equal(trial->checked, "sampled") || text_starts_with(trial->checked, "vote"))))
            return false;
    }
    return true;
}

bool store_resume_problem(Store *store, Arena *arena, int64_t device, const ProblemRecord *problem,
                          Results *rows) {
    int64_t id = SQL_RUN(store,
                         "SELECT p.id FROM problems p JOIN workloads w ON w.id = p.workload"
                         " WHERE (device, suite, benchmark, size) = (?, ?, ?, ?)",
                         device, problem->suite, problem->benchmark, problem->size);
    *rows = id ? store_results(store, arena, (ResultScope){.problem = id}) : (Results){};
    if (!rows->count)
        return false;
    const ProblemRecord *stored = rows->rows->problem;
    if (text_equal(stored->source_hash, problem->source_hash) &&
        text_equal(stored->data_hash, problem->data_hash) && (stored->is_finished || can_go_on(*rows)))
        return stored->is_finished;
    store_begin(store);
    SQL_RUN(store, "DELETE FROM trials WHERE problem = ?", id);
    SQL_RUN(store, "UPDATE problems SET is_finished = 0 WHERE id = ?", id);
    store_commit(store);
    *rows = (Results){};
    return false;
}

Strings store_strings(Store *store, Arena *arena, const char *json, const char *path) {
    Strings strings = {};
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT value FROM json_each(iif(json_valid(?1), ?1, '{}'), ?2) WHERE type = 'text'",
                  json, path);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, strings.items, strings.count) = sql_text(arena, row, 0);
    return strings;
}
