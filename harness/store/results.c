#include "store/results.h"

#include <stdio.h>

#include "stats/winner.h"
#include "store/catalog.h"
#include "store/fields.h"
#include "store/runs.h"

static const DeviceRecord *read_device(Store *store, Arena *arena, int64_t id) {
    DeviceRecord *device = ARENA_NEW(arena, DeviceRecord, 1);
    fields_load(store, &device_record_fields, arena, id, device);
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

static int64_t workload_of(Store *store, const ProblemRecord *problem) {
    return store_workload_id(store, &(Workload){problem->suite, problem->benchmark, problem->size});
}

int64_t store_problem_id(Store *store, int64_t device, const ProblemRecord *problem) {
    return SQL_RUN(store, "SELECT id FROM problems WHERE (device, workload) = (?, ?)", device,
                   workload_of(store, problem));
}

const char *store_answer(Store *store, Arena *arena, int64_t device, const char *suite) {
    const char *answer = nullptr;
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT answer FROM answers WHERE (device, suite) = (?, ?)", device, suite);
    while (sql_next(store, row))
        answer = sql_text(arena, row, 0);
    return answer;
}

FailureKinds store_failure_kinds(Store *store, Arena *arena, int64_t problem) {
    FailureKinds kinds = {};
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT status, message, count(*), min(id) FROM trials WHERE problem = ?"
                                  " AND status NOT IN ('ok', 'unchecked', 'skipped') GROUP BY status",
                                  problem);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, kinds.items, kinds.count) =
            (FailureKind){sql_text(arena, row, 0), sql_text(arena, row, 1), sqlite3_column_int64(row, 2)};
    return kinds;
}

void store_put_device(Store *store, int64_t run, DeviceRecord *device) {
    ParentIds parents = {.first = run};
    device->id = fields_insert(store, &device_record_fields, parents, device);
    if (!device->id)
        device->id = fields_update(store, &device_record_fields, parents, device);
}

/* Adds the problem's workload if it is new. */
static ParentIds parents_of(Store *store, int64_t device, const ProblemRecord *problem) {
    int64_t workload = workload_of(store, problem);
    return (ParentIds){device,
                       workload ? workload : fields_insert(store, &workload_fields, (ParentIds){}, problem)};
}

bool store_add_problem(Store *store, int64_t device, ProblemRecord *problem) {
    store_begin(store);
    problem->id = fields_insert(store, &problem_fields, parents_of(store, device, problem), problem);
    store_commit(store);
    return problem->id;
}

void store_put_problem(Store *store, int64_t device, ProblemRecord *problem) {
    if (!store_add_problem(store, device, problem))
        problem->id = fields_update(store, &problem_fields, parents_of(store, device, problem), problem);
}

bool store_add_trial(Store *store, int64_t problem, TrialRecord *trial) {
    trial->id = fields_insert(store, &trial_fields, (ParentIds){.first = problem}, trial);
    return trial->id;
}

void store_put_trial(Store *store, int64_t problem, TrialRecord *trial) {
    if (store_add_trial(store, problem, trial))
        return;
    trial->id = fields_update(store, &trial_fields, (ParentIds){.first = problem}, trial);
    if (!status_has_time(trial->status)) /* A later check may have taken its time away. */
        SQL_RUN(store, "DELETE FROM samples WHERE trial = ?", trial->id);
}

void store_put_answer(Store *store, int64_t device, const char *suite, const char *answer) {
    SQL_RUN(store, "INSERT OR REPLACE INTO answers (device, suite, answer) VALUES (?, ?, ?)", device, suite,
            answer);
}

void store_mark_winner(Store *store, int64_t problem, bool keep_marked) {
    Arena arena = {};
    TrialRecord best[2] = {}; /* [0] is the best unmarked trial, and [1] the best marked one. */
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT id, median_ns, published_rate, config, local_size, is_best AND ?2 "
                                  "FROM trials WHERE problem = ?1",
                                  problem, keep_marked);
    while (sql_next(store, row)) {
        TrialRecord trial = {.id = sqlite3_column_int64(row, 0),
                             .median_ns = sql_real(row, 1),
                             .published_rate = sql_real(row, 2),
                             .config = sql_text(&arena, row, 3),
                             .local_size = sql_text(&arena, row, 4)};
        TrialRecord *fastest = &best[sqlite3_column_int(row, 5)];
        if (winner_beats(&trial, fastest->id ? fastest : nullptr))
            *fastest = trial;
    }
    arena_free(&arena);
    int64_t winner = best[1].id ? best[1].id : best[0].id;
    SQL_RUN(store,
            "UPDATE trials SET is_best = (id = ?2), is_tie = 0 WHERE problem = ?1 AND is_best != (id = ?2)",
            problem, winner);
}

void store_clear_problem(Store *store, int64_t problem) {
    store_begin(store);
    SQL_RUN(store, "DELETE FROM trials WHERE problem = ?", problem);
    SQL_RUN(store, "UPDATE problems SET is_finished = 0 WHERE id = ?", problem);
    store_commit(store);
}

void store_clear_device(Store *store, int64_t device) {
    store_begin(store);
    SQL_RUN(store, "DELETE FROM trials WHERE problem IN (SELECT id FROM problems WHERE device = ?)", device);
    SQL_RUN(store, "UPDATE problems SET is_finished = 0 WHERE device = ?", device);
    store_commit(store);
}
