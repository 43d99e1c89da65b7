#include "store/read.h"

#include <stdio.h>

#include "store/fields.h"

static const DeviceRecord *read_device(Store *store, Arena *arena, int64_t id) {
    DeviceRecord *device = ARENA_NEW(arena, DeviceRecord, 1);
    char sql[MOST_SQL_BYTES];
    snprintf(sql, sizeof sql, "SELECT %s FROM devices WHERE id = ?", fields_columns(&device_record_fields));
    for (sqlite3_stmt *row = SQL_QUERY(store, sql, id); sql_next(store, row);)
        fields_read(&device_record_fields, arena, row, 0, device);
    device->id = id;
    return device;
}

static const ProblemRecord *read_problem(Store *store, Arena *arena, int64_t id) {
    ProblemRecord *problem = ARENA_NEW(arena, ProblemRecord, 1);
    char sql[MOST_SQL_BYTES];
    snprintf(sql, sizeof sql,
             "SELECT %s, %s FROM problems p JOIN workloads w ON w.id = p.workload WHERE p.id = ?",
             fields_columns(&workload_fields), fields_columns(&problem_fields));
    for (sqlite3_stmt *row = SQL_QUERY(store, sql, id); sql_next(store, row);)
        fields_read(&problem_fields, arena, row, fields_read(&workload_fields, arena, row, 0, problem),
                    problem);
    problem->id = id;
    return problem;
}

/* Each condition is written out, since `? = 0 OR id = ?` would keep SQLite from using its indexes. */
static sqlite3_stmt *query_scope(Store *store, ResultScope scope) {
    char sql[MOST_SQL_BYTES];
    snprintf(sql, sizeof sql,
             "SELECT r.id, d.id, p.id, t.id, %s"
             " FROM runs r JOIN devices d ON d.run = r.id JOIN problems p ON p.device = d.id"
             " JOIN trials t ON t.problem = p.id WHERE %s = ?1 AND %s = ?2 AND %s = ?3 %s"
             " ORDER BY r.started_at, r.id, d.id, p.id, t.id",
             fields_columns(&trial_fields), scope.run ? "r.id" : "0", scope.device ? "d.id" : "0",
             scope.problem ? "p.id" : "0", scope.only_winners ? "AND is_best" : "");
    return SQL_QUERY(store, sql, scope.run, scope.device, scope.problem);
}

Results store_results(Store *store, Arena *arena, ResultScope scope) {
    Results results = {};
    Result last = {};
    for (sqlite3_stmt *row = query_scope(store, scope); sql_next(store, row);) {
        int64_t run = sqlite3_column_int64(row, 0), device = sqlite3_column_int64(row, 1),
                problem = sqlite3_column_int64(row, 2);
        if (!last.run || last.run->id != run)
            last.run = store_read_run(store, arena, run);
        if (!last.device || last.device->id != device)
            last.device = read_device(store, arena, device);
        if (!last.problem || last.problem->id != problem)
            last.problem = read_problem(store, arena, problem);
        last.trial.id = sqlite3_column_int64(row, 3);
        fields_read(&trial_fields, arena, row, 4, &last.trial);
        *ARENA_PUSH(arena, results.rows, results.count) = last;
    }
    return results;
}

const char *store_answer(Store *store, Arena *arena, int64_t device, const char *suite) {
    const char *answer = nullptr;
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT answer FROM answers WHERE (device, suite) = (?, ?)", device, suite);
    while (sql_next(store, row))
        answer = sql_text(arena, row, 0);
    return answer;
}
