#include "store/journal.h"

#include "base/host.h"
#include "store/sql.h"

void journal_put_condition(Store *store, int64_t run, const char *name, const char *value) {
    SQL_RUN(store, "INSERT OR REPLACE INTO conditions VALUES (?, ?, ?)", run, name, value);
}

Settings journal_conditions(Store *store, Arena *arena, int64_t run) {
    Settings conditions = {};
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT name, value FROM conditions WHERE run = ? ORDER BY name", run);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, conditions.items, conditions.count) =
            (Setting){.name = sql_text(arena, row, 0), .text = sql_text(arena, row, 1)};
    return conditions;
}

void journal_add_recheck(Store *store, int64_t run, const char *device_id, const Workload *workload) {
    SQL_RUN(store, "INSERT OR IGNORE INTO rechecks SELECT id, ? FROM devices WHERE (run, device_id) = (?, ?)",
            workload->id, run, device_id);
}

void journal_add_acceptance(Store *store, int64_t run, const char *device_id, const Workload *workload,
                            const char *reason) {
    SQL_RUN(store, "INSERT INTO acceptances VALUES (?, ?, nullif(?, 0), ?, strftime('%Y-%m-%dT%H:%M:%fZ'))",
            run, device_id, workload ? workload->id : 0, reason);
}

Acceptance *journal_acceptances(Store *store, Arena *arena, int64_t run, size_t *count) {
    Acceptance *all = nullptr;
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT (SELECT name FROM devices d WHERE d.device_id = a.device_id AND d.run <= a.run"
        " ORDER BY d.id DESC), suite, benchmark, size, reason"
        " FROM acceptances a LEFT JOIN workloads w ON w.id = workload WHERE run = ?1 AND (workload ISNULL"
        " OR device_id NOT IN (SELECT device_id FROM acceptances WHERE run = ?1 AND workload ISNULL))",
        run);
    for (*count = 0; sql_next(store, row);)
        *ARENA_PUSH(arena, all, *count) =
            (Acceptance){sql_text(arena, row, 0),
                         sql_text(arena, row, 4),
                         {0, sql_text(arena, row, 1), sql_text(arena, row, 2), sql_text(arena, row, 3)}};
    return all;
}

/* The runs of run ?1's label and host before it, and device ?2 in them. CROSS JOIN keeps this order. */
#define RUNS_BEFORE(order)                                                                               \
    " FROM runs this CROSS JOIN runs r ON (r.label, r.host) = (this.label, this.host) AND this.id = ?1"  \
    " AND r.started_at <= this.started_at AND (r.started_at, r.id) " order " (this.started_at, this.id)" \
    " CROSS JOIN devices d ON (d.run, d.device_id) = (r.id, ?2)"
#define EARLIER RUNS_BEFORE("<")
#define LATEST " ORDER BY r.started_at DESC, r.id DESC LIMIT 1"

Strings journal_differences(Store *store, Arena *arena, int64_t run, const char *device_id,
                            const Workload *workload) {
    int64_t id = workload ? workload->id : 0;
    int64_t before = SQL_RUN(store,
                             "SELECT r.id" EARLIER " WHERE ?3 = 0 OR EXISTS"
                             " (SELECT 1 FROM problems WHERE (device, workload) = (d.id, ?3))" LATEST,
                             run, device_id, id);
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "WITH d AS (SELECT * FROM devices WHERE run IN (?1, ?2) AND device_id = ?3),"
        " p AS (SELECT run, problems.* FROM d JOIN problems ON (device, workload) = (d.id, ?4)),"
        " facts (run, name, value) AS (SELECT run, 'driver', driver FROM d"
        "  UNION ALL SELECT run, 'kernel source', source_hash FROM p"
        "  UNION ALL SELECT run, 'suite file or data', data_hash FROM p"
        "  UNION ALL SELECT id, 'clsweep', clsweep_version FROM runs WHERE id IN (?1, ?2)"
        "  UNION ALL SELECT * FROM conditions WHERE run IN (?1, ?2) AND name NOT IN ('load', 'temperature'))"
        " SELECT printf('%s %s -> %s', a.name, a.value, b.value) FROM facts a JOIN facts b USING (name)"
        " WHERE a.run = ?1 AND b.run = ?2 AND a.value <> b.value",
        before, run, device_id, id);
    Strings differences = {};
    while (sql_next(store, row))
        *ARENA_PUSH(arena, differences.items, differences.count) = sql_text(arena, row, 0);
    return differences;
}

Status journal_earlier_status(Store *store, const Result *result) {
    Status status = STATUS_COUNT;
    sqlite3_stmt *row =
        SQL_QUERY(store,
                  "SELECT status" EARLIER " CROSS JOIN problems p ON p.device = d.id"
                  " AND p.workload = (SELECT workload FROM problems WHERE id = ?3)"
                  " CROSS JOIN trials t ON (t.problem, t.config, t.local_size) = (p.id, ?4, ?5)" LATEST,
                  result->run->id, result->device->device_id, result->problem->id, result->trial.config,
                  result->trial.local_size);
    while (sql_next(store, row))
        status = status_from_name(sql_view(row, 0));
    return status;
}

PastOutputs *journal_outputs(Store *store, Arena *arena, const Result *result, const Workload *workload,
                             size_t *count) {
    PastOutputs *nights = nullptr;
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT r.id, driver, inputs, outputs, source_hash, data_hash, EXISTS (SELECT 1 FROM acceptances a"
        " WHERE (a.run, a.device_id, a.workload) = (r.id, ?2, ?3))" RUNS_BEFORE(
            "<=") " CROSS JOIN problems p ON (p.device, p.workload) = (d.id, ?3) WHERE outputs NOTNULL AND "
                  "is_finished"
                  " ORDER BY r.started_at, r.id",
        result->run->id, result->device->device_id, workload->id);
    for (*count = 0; sql_next(store, row);)
        *ARENA_PUSH(arena, nights, *count) = (PastOutputs){sqlite3_column_int64(row, 0),
                                                           sql_text(arena, row, 1),
                                                           sql_text(arena, row, 2),
                                                           sql_text(arena, row, 3),
                                                           history_source(sql_view(row, 4), sql_view(row, 5)),
                                                           sqlite3_column_int(row, 6)};
    return nights;
}

double journal_days_since(Store *store, int64_t run) {
    Arena arena = {};
    int64_t age_s =
        SQL_RUN(store, "SELECT strftime('%s', ?) - strftime('%s', started_at) FROM runs WHERE id = ?",
                host_timestamp(&arena), run);
    arena_free(&arena);
    return (double)age_s / 86400;
}

#define OLD_TRIALS                                                                                           \
    " FROM (SELECT *, row_number() OVER (PARTITION BY label, host ORDER BY started_at DESC, id DESC) AS age" \
    " FROM runs) r JOIN devices d ON d.run = r.id JOIN problems p ON p.device = d.id"                        \
    " JOIN trials t ON t.problem = p.id JOIN samples s ON s.trial = t.id"                                    \
    " WHERE julianday('now') - julianday(started_at) >= ?1 AND age > ?2"

Pruned journal_prune(Store *store, double days, int64_t kept_runs, bool is_dry_run) {
    Pruned pruned = {};
    store_begin(store);
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT count(DISTINCT r.id), sum(json_array_length(times_ns))" OLD_TRIALS, days, kept_runs);
    while (sql_next(store, row))
        pruned = (Pruned){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
    if (!is_dry_run)
        SQL_RUN(store, "DELETE FROM samples WHERE trial IN (SELECT t.id" OLD_TRIALS ")", days, kept_runs);
    store_commit(store);
    if (pruned.runs && !is_dry_run)
        sql_script(store, "VACUUM");
    return pruned;
}
