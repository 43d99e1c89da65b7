#include "store/resume.h"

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
    int64_t id = SQL_RUN(store,
                         "SELECT id FROM runs WHERE state != 'complete' AND origin = 'measured' AND host = ?1"
                         " AND label = coalesce(?2, label) AND NOT EXISTS (SELECT 1 FROM json_each(?3)"
                         " WHERE value IS NOT json_extract(selection, '$.' || key))"
                         " ORDER BY id DESC LIMIT 1",
                         "ttt", host, label, selection);
    return id ? store_find_run(store, arena, arena_format(arena, "%lld", (long long)id)) : nullptr;
}

const char *store_missing_device(Store *store, Arena *arena, int64_t run, Devices present) {
    const char *missing = nullptr;
    sqlite3_stmt *row = sql_query(store, "SELECT device_id, name FROM devices WHERE run = ?", "i", run);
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
    return SQL_RUN(store, "SELECT count(*) FROM (" UNFINISHED ")", "i", run);
}

void store_complete_run(Store *store, int64_t run) {
    store_begin(store);
    SQL_RUN(store, "DELETE FROM trials WHERE problem IN (" UNFINISHED ")", "i", run);
    SQL_RUN(store, "DELETE FROM problems WHERE id IN (" UNFINISHED ")", "i", run);
    SQL_RUN(store, "UPDATE runs SET state = 'complete' WHERE id = ?", "i", run);
    store_commit(store);
}

int64_t store_resume_device(Store *store, int64_t run, const DeviceRecord *device) {
    int64_t changed =
        SQL_RUN(store, "SELECT id FROM devices WHERE run = ? AND device_id = ? AND driver IS NOT ?", "itt",
                run, device->device_id, device->driver);
    store_begin(store);
    SQL_RUN(store, "DELETE FROM trials WHERE problem IN (SELECT id FROM problems WHERE device = ?)", "i",
            changed);
    SQL_RUN(store, "UPDATE problems SET is_finished = 0 WHERE device = ?", "i", changed);
    store_commit(store);
    return SQL_RUN(store,
                   "SELECT max(worker) FROM devices d JOIN problems p ON p.device = d.id JOIN trials t ON "
                   "t.problem = p.id"
                   " JOIN samples s ON s.trial = t.id WHERE d.run = ?",
                   "i", run);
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
                         "ittt", device, problem->suite, problem->benchmark, problem->size);
    *rows = id ? store_results(store, arena, (ResultScope){.problem = id}) : (Results){};
    if (!rows->count)
        return false;
    const ProblemRecord *stored = rows->rows->problem;
    if (text_equal(stored->source_hash, problem->source_hash) &&
        text_equal(stored->data_hash, problem->data_hash) && (stored->is_finished || can_go_on(*rows)))
        return stored->is_finished;
    store_begin(store);
    SQL_RUN(store, "DELETE FROM trials WHERE problem = ?", "i", id);
    SQL_RUN(store, "UPDATE problems SET is_finished = 0 WHERE id = ?", "i", id);
    store_commit(store);
    *rows = (Results){};
    return false;
}

Settings store_measured_metrics(Store *store, Arena *arena, const char *metrics) {
    Settings all = store_settings(store, arena, metrics), measured = {all.items, 0};
    for (size_t i = 0; i < all.count; i++) {
        const char *name = all.items[i].name;
        if (!text_ends_with(name, "_per_s") && !text_starts_with(name, "ns_per_") &&
            !text_equal(name, "step_ns"))
            measured.items[measured.count++] = all.items[i];
    }
    return measured;
}

Strings store_strings(Store *store, Arena *arena, const char *json, const char *path) {
    Strings strings = {};
    sqlite3_stmt *row =
        sql_query(store, "SELECT value FROM json_each(iif(json_valid(?1), ?1, '{}'), ?2) WHERE type = 'text'",
                  "tt", json, path);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, strings.items, strings.count) = sql_text(arena, row, 0);
    return strings;
}
