#include "store/history_rows.h"

#include <math.h>

#include "store/sql.h"

#define RUNS_UP_TO_LAST                                                                                     \
    " FROM runs last JOIN runs r USING (label, host) WHERE last.id = ? AND r.started_at <= last.started_at" \
    " AND (r.started_at, r.id) <= (last.started_at, last.id)"
#define SAME(key) " json_extract(r.selection, '$." key "') IS json_extract(last.selection, '$." key "')"
#define SAME_SIZES SAME("set") " AND" SAME("effort")
#define SAME_TARGETS " last.selection NOTNULL AND" SAME("targets")
#define SAME_DEVICES SAME("device")

HistoryRunRow *store_history_runs(Store *store, Arena *arena, int64_t last, size_t *count) {
    HistoryRunRow *runs = nullptr;
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT r.id, r.started_at, r.origin, julianday(r.started_at)," SAME_SIZES "," SAME_TARGETS ","
        " last.selection NOTNULL," SAME_DEVICES ", EXISTS (SELECT 1 FROM devices a JOIN devices b"
        " USING (device_id) WHERE a.run = r.id AND b.run = last.id)" RUNS_UP_TO_LAST
        " ORDER BY r.started_at, r.id",
        last);
    for (*count = 0; sql_next(store, row);)
        *ARENA_PUSH(arena, runs, *count) = (HistoryRunRow){
            .id = sqlite3_column_int64(row, 0),
            .started_at = sql_text(arena, row, 1),
            .origin = sql_run_origin(row, 2),
            .julian_day = sql_real(row, 3),
            .has_same_sizes = sqlite3_column_int(row, 4),
            .has_same_targets = sqlite3_column_int(row, 5),
            .last_has_selection = sqlite3_column_int(row, 6),
            .has_same_device_option = sqlite3_column_int(row, 7),
            .shares_device = sqlite3_column_int(row, 8),
        };
    return runs;
}

void store_each_finished_problem(Store *store, int64_t device,
                                 void (*found)(void *context, const FinishedProblemRow *problem),
                                 void *context) {
    sqlite3_stmt *row =
        SQL_QUERY(store,
                  "SELECT id, workload, source_hash, data_hash, strategy = 'given' FROM problems"
                  " WHERE device = ? AND is_finished",
                  device);
    while (sql_next(store, row))
        found(context,
              &(FinishedProblemRow){sqlite3_column_int64(row, 0), (size_t)sqlite3_column_int64(row, 1),
                                    sql_view(row, 2), sql_view(row, 3), sqlite3_column_int(row, 4)});
}

static void step_cursor(Store *store, WinnerCursor *cursor) {
    cursor->problem =
        sql_next(store, cursor->statement) ? sqlite3_column_int64(cursor->statement, 0) : INT64_MAX;
}

/* The problems of one run mostly have consecutive ids, and one step along the index of winners costs far less
 * than the search that a join makes for each problem. So this searches only where a step does not get there.
 */
WinnerRow store_next_winner(Store *store, WinnerCursor *cursor, int64_t problem) {
    if (cursor->statement && cursor->problem < problem)
        step_cursor(store, cursor);
    if (!cursor->statement || cursor->problem < problem) {
        cursor->statement = SQL_QUERY(store,
                                      "SELECT problem, median_ns, config, local_size FROM trials"
                                      " WHERE is_best AND problem >= ? ORDER BY problem",
                                      problem);
        step_cursor(store, cursor);
    }
    if (cursor->problem != problem)
        return (WinnerRow){};
    sqlite3_stmt *row = cursor->statement;
    return (WinnerRow){sqlite3_column_double(row, 1), sql_view(row, 2), sql_view(row, 3)};
}

void store_close_winners(WinnerCursor *cursor) {
    sqlite3_reset(cursor->statement);
    *cursor = (WinnerCursor){};
}

double store_trial_time_ns(Store *store, int64_t problem, const char *config, const char *local_size) {
    double time_ns = NAN;
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT median_ns FROM trials WHERE (problem, config, local_size) = (?, ?, ?)",
                  problem, config, local_size);
    while (sql_next(store, row))
        time_ns = sqlite3_column_double(row, 0);
    return time_ns;
}
