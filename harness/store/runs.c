#include "store/runs.h"

#include <stdio.h>

#include "store/fields.h"

#define FILTERED_RUNS                                                                                    \
    "SELECT id FROM runs WHERE (?1 ISNULL OR ?1 IN (CAST(id AS TEXT), uuid))"                            \
    " AND host = coalesce(?2, host) AND label = coalesce(?3, label) AND iif(state = 'complete', ?4, ?5)" \
    " AND (origin = 'measured' OR NOT ?6) AND id > ?7 AND id != ?8"                                      \
    " AND NOT EXISTS (SELECT 1 FROM json_each(?9) WHERE value IS NOT json_extract(selection, '$.' || key))"

static sqlite3_stmt *query(Store *store, const char *sql, RunFilter filter) {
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
    sqlite3_stmt *row = query(store, FILTERED_RUNS " ORDER BY started_at, id", filter);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, ids.items, ids.count) = sqlite3_column_int64(row, 0);
    return ids;
}

int64_t store_latest_run(Store *store, RunFilter filter) {
    return sql_finish(store,
                      query(store, FILTERED_RUNS " ORDER BY started_at DESC, id DESC LIMIT 1", filter));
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
    char sql[MOST_SQL_BYTES];
    snprintf(sql, sizeof sql, "SELECT %s FROM runs WHERE id = ?", fields_columns(&run_fields));
    for (sqlite3_stmt *row = SQL_QUERY(store, sql, id); sql_next(store, row);)
        fields_read(&run_fields, arena, row, 0, run);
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
