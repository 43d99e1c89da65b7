#include "store/runs.h"

#include "base/host.h"
#include "store/fields.h"

#define FILTERED_RUNS                                                                                    \
    "SELECT id FROM runs WHERE (?1 ISNULL OR ?1 IN (CAST(id AS TEXT), uuid))"                            \
    " AND host = coalesce(?2, host) AND label = coalesce(?3, label) AND iif(state = 'complete', ?4, ?5)" \
    " AND (origin = 'measured' OR NOT ?6) AND id > ?7 AND id != ?8"                                      \
    " AND NOT EXISTS (SELECT 1 FROM json_each(?9) WHERE value IS NOT json_extract(selection, '$.' || key))"

static sqlite3_stmt *query_runs(Store *store, const char *sql, RunFilter filter) {
    const SqlValue values[] = {
        SQL_VALUE(filter.id),
        SQL_VALUE(filter.host),
        SQL_VALUE(filter.label),
        SQL_VALUE(filter.state != RUNS_UNFINISHED),
        SQL_VALUE(filter.state != RUNS_COMPLETE),
        SQL_VALUE(filter.only_measured),
        SQL_VALUE(filter.after),
        SQL_VALUE(filter.except),
        SQL_VALUE(filter.selection),
    };
    return sql_query(store, sql, values, COUNT_OF(values));
}

Ids store_runs(Store *store, Arena *arena, RunFilter filter) {
    Ids ids = {};
    sqlite3_stmt *row = query_runs(store, FILTERED_RUNS " ORDER BY started_at, id", filter);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, ids.items, ids.count) = sqlite3_column_int64(row, 0);
    return ids;
}

int64_t store_latest_run(Store *store, RunFilter filter) {
    return sql_finish(store,
                      query_runs(store, FILTERED_RUNS " ORDER BY started_at DESC, id DESC LIMIT 1", filter));
}

int64_t store_run_of_label(Store *store, const char *label) {
    int64_t complete = store_latest_run(store, (RunFilter){.label = label, .state = RUNS_COMPLETE});
    return complete ? complete : store_latest_run(store, (RunFilter){.label = label});
}

int64_t store_run_named(Store *store, const char *name) {
    int64_t id = store_latest_run(store, (RunFilter){.id = name});
    return id ? id : store_run_of_label(store, name);
}

const RunRecord *store_read_run(Store *store, Arena *arena, int64_t id) {
    RunRecord *run = ARENA_NEW(arena, RunRecord, 1);
    fields_load(store, &run_fields, arena, id, run);
    run->id = id;
    return run;
}

const RunRecord *store_find_run(Store *store, Arena *arena, const char *name) {
    int64_t id = store_run_named(store, name);
    if (!id && name)
        fail(EXIT_USAGE, "%s has no run with the id or label '%s'", store->path, name);
    if (!id)
        fail(EXIT_USAGE, "%s holds no run yet; 'clsweep run' makes one", store->path);
    return store_read_run(store, arena, id);
}

double store_run_age_days(Store *store, int64_t run) {
    Arena arena = {};
    int64_t age_s =
        SQL_RUN(store, "SELECT strftime('%s', ?) - strftime('%s', started_at) FROM runs WHERE id = ?",
                host_timestamp(&arena), run);
    arena_free(&arena);
    return (double)age_s / 86400;
}

void store_add_run(Store *store, RunRecord *run) {
    run->id = fields_insert(store, &run_fields, (ParentIds){}, run);
}

void store_set_run_state(Store *store, int64_t run, RunState state) {
    SQL_RUN(store, "UPDATE runs SET state = ? WHERE id = ?", run_state_names[state], run);
}

void store_abandon_run(Store *store, int64_t run) {
    constexpr int LOCK_TIMEOUT_MS = 2000;
    char sql[128];
    sqlite3_busy_timeout(store->db, LOCK_TIMEOUT_MS);
    sqlite3_exec(store->db, "ROLLBACK", nullptr, nullptr, nullptr);
    sqlite3_snprintf(sizeof sql, sql,
                     "UPDATE runs SET state = 'interrupted' WHERE id = %lld AND state = 'running'",
                     (long long)run);
    sqlite3_exec(store->db, sql, nullptr, nullptr, nullptr);
    /* After this, a copy of the database without its log holds every row. */
    sqlite3_wal_checkpoint(store->db, nullptr);
}

#define UNFINISHED_PROBLEMS \
    "SELECT p.id FROM devices d JOIN problems p ON p.device = d.id WHERE run = ? AND NOT is_finished"

int64_t store_count_unfinished(Store *store, int64_t run) {
    return SQL_RUN(store, "SELECT count(*) FROM (" UNFINISHED_PROBLEMS ")", run);
}

void store_complete_run(Store *store, int64_t run) {
    store_begin(store);
    SQL_RUN(store, "DELETE FROM trials WHERE problem IN (" UNFINISHED_PROBLEMS ")", run);
    SQL_RUN(store, "DELETE FROM problems WHERE id IN (" UNFINISHED_PROBLEMS ")", run);
    SQL_RUN(store, "UPDATE runs SET state = 'complete' WHERE id = ?", run);
    store_commit(store);
}
