#include "store/annotations.h"

#include "store/sql.h"

void store_put_condition(Store *store, int64_t run, const char *name, const char *value) {
    SQL_RUN(store, "INSERT OR REPLACE INTO conditions VALUES (?, ?, ?)", run, name, value);
}

Settings store_conditions(Store *store, Arena *arena, int64_t run) {
    Settings conditions = {};
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT name, value FROM conditions WHERE run = ? ORDER BY name", run);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, conditions.items, conditions.count) =
            (Setting){.name = sql_text(arena, row, 0), .text = sql_text(arena, row, 1)};
    return conditions;
}

void store_add_recheck(Store *store, int64_t run, const char *device_id, const Workload *workload) {
    SQL_RUN(store, "INSERT OR IGNORE INTO rechecks SELECT id, ? FROM devices WHERE (run, device_id) = (?, ?)",
            store_workload_id(store, workload), run, device_id);
}

Ids store_rechecked_workloads(Store *store, Arena *arena, int64_t device) {
    Ids workloads = {};
    sqlite3_stmt *row = SQL_QUERY(store, "SELECT workload FROM rechecks WHERE device = ?", device);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, workloads.items, workloads.count) = sqlite3_column_int64(row, 0);
    return workloads;
}

void store_add_acceptance(Store *store, int64_t run, const char *device_id, const Workload *workload,
                          const char *reason) {
    SQL_RUN(store, "INSERT INTO acceptances VALUES (?, ?, nullif(?, 0), ?, strftime('%Y-%m-%dT%H:%M:%fZ'))",
            run, device_id, store_workload_id(store, workload), reason);
}

Acceptance *store_acceptances(Store *store, Arena *arena, int64_t run, size_t *count) {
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
                         {sql_text(arena, row, 1), sql_text(arena, row, 2), sql_text(arena, row, 3)}};
    return all;
}

AcceptanceKey *store_acceptance_keys(Store *store, Arena *arena, int64_t run, size_t *count) {
    AcceptanceKey *keys = nullptr;
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT device_id, workload FROM acceptances WHERE run = ? ORDER BY workload IS NULL", run);
    for (*count = 0; sql_next(store, row);)
        *ARENA_PUSH(arena, keys, *count) =
            (AcceptanceKey){sql_text(arena, row, 0), (size_t)sqlite3_column_int64(row, 1)};
    return keys;
}
