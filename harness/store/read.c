#include "store/read.h"

#include "store/sql.h"

static const RunRecord *read_run(Store *store, Arena *arena, int64_t id) {
    sqlite3_stmt *row =
        sql_query(store,
                  "SELECT uuid, state, label, started_at, host, origin, source, clsweep_version,"
                  " selection FROM runs WHERE id = ?",
                  "i", id);
    RunRecord *run = ARENA_NEW(arena, RunRecord, 1);
    const char **texts[] = {&run->uuid,   &run->state,  &run->label,           &run->started_at, &run->host,
                            &run->origin, &run->source, &run->clsweep_version, &run->selection};
    run->id = id;
    while (sql_next(store, row))
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *texts[i] = sql_text(arena, row, (int)i);
    return run;
}

static const DeviceRecord *read_device(Store *store, Arena *arena, int64_t id) {
    sqlite3_stmt *row = sql_query(
        store, "SELECT device_id, hardware_id, platform, name, driver, type, facts FROM devices WHERE id = ?",
        "i", id);
    DeviceRecord *device = ARENA_NEW(arena, DeviceRecord, 1);
    const char **texts[] = {&device->device_id, &device->hardware_id, &device->platform, &device->name,
                            &device->driver,    &device->type,        &device->facts};
    device->id = id;
    while (sql_next(store, row))
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *texts[i] = sql_text(arena, row, (int)i);
    return device;
}

static const ProblemRecord *read_problem(Store *store, Arena *arena, int64_t id) {
    sqlite3_stmt *row = sql_query(
        store,
        "SELECT suite, benchmark, size, about, item, roof, cache, clock, source_hash, data_hash, strategy,"
        " inputs, outputs, lacks, bytes, flops, items, footprint_bytes, space_size, headline, is_featured, "
        "is_finished"
        " FROM problems p JOIN workloads w ON w.id = p.workload WHERE p.id = ?",
        "i", id);
    ProblemRecord *problem = ARENA_NEW(arena, ProblemRecord, 1);
    const char **texts[] = {&problem->suite,       &problem->benchmark, &problem->size,     &problem->about,
                            &problem->item,        &problem->roof,      &problem->cache,    &problem->clock,
                            &problem->source_hash, &problem->data_hash, &problem->strategy, &problem->inputs,
                            &problem->outputs,     &problem->lacks};
    double *reals[] = {&problem->bytes, &problem->flops, &problem->items, &problem->footprint_bytes,
                       &problem->space_size};
    problem->id = id;
    while (sql_next(store, row)) {
        int column = 0;
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *texts[i] = sql_text(arena, row, column++);
        for (size_t i = 0; i < COUNT_OF(reals); i++)
            *reals[i] = sql_real(row, column++);
        problem->headline = (Headline)sqlite3_column_int(row, column++);
        problem->is_featured = sqlite3_column_int(row, column++);
        problem->is_finished = sqlite3_column_int(row, column);
    }
    return problem;
}

const RunRecord *store_find_run(Store *store, Arena *arena, const char *name) {
    int64_t id = SQL_RUN(store,
                         "SELECT id FROM runs WHERE ?1 IS NULL OR ?1 IN (CAST(id AS TEXT), uuid, label)"
                         " ORDER BY CAST(id AS TEXT) = ?1 DESC, label IS ?1 AND state = 'complete' DESC,"
                         " started_at DESC, id DESC LIMIT 1",
                         "t", name);
    if (!id && name)
        fail(EXIT_USAGE, "%s has no run with the id or label '%s'", store->path, name);
    if (!id)
        fail(EXIT_USAGE, "%s holds no run yet; 'clsweep run' makes one", store->path);
    return read_run(store, arena, id);
}

static TrialRecord trial_from(Arena *arena, sqlite3_stmt *row) {
    return (TrialRecord){
        .id = sqlite3_column_int64(row, 3),
        .config = sql_text(arena, row, 4),
        .global_size = sql_text(arena, row, 5),
        .local_size = sql_text(arena, row, 6),
        .build_options = sql_text(arena, row, 7),
        .status = status_from_name(sql_view(row, 8)),
        .message = sql_text(arena, row, 9),
        .checked = sql_text(arena, row, 10),
        .samples = sqlite3_column_int64(row, 11),
        .median_ns = sql_real(row, 12),
        .ci_low_ns = sql_real(row, 13),
        .ci_high_ns = sql_real(row, 14),
        .metrics = sql_text(arena, row, 15),
        .is_best = sqlite3_column_int(row, 16),
        .is_baseline = sqlite3_column_int(row, 17),
        .is_tie = sqlite3_column_int(row, 18),
        .published_rate = sqlite3_column_double(row, 19),
        .doubts = sql_text(arena, row, 20),
        .launch_sizes = sql_text(arena, row, 21),
        .program_hash = sql_text(arena, row, 22),
        .is_race = sqlite3_column_int(row, 23),
    };
}

/* Each condition is written out, since `? = 0 OR id = ?` would keep SQLite from its indexes. */
static sqlite3_stmt *query_scope(Store *store, Arena *arena, ResultScope scope) {
    const char *sql =
        arena_format(arena,
                     "SELECT r.id, d.id, p.id, t.id, config, global_size, local_size, build_options, status, "
                     "message, checked,"
                     " samples, median_ns, ci_low_ns, ci_high_ns, metrics, is_best, is_baseline, is_tie,"
                     " published_rate, doubts, launch_sizes, program_hash, is_race"
                     " FROM runs r JOIN devices d ON d.run = r.id JOIN problems p ON p.device = d.id"
                     " JOIN trials t ON t.problem = p.id WHERE %s = ?1 AND %s = ?2 AND %s = ?3 %s"
                     " ORDER BY r.started_at, r.id, d.id, p.id, t.id",
                     scope.run ? "r.id" : "0", scope.device ? "d.id" : "0", scope.problem ? "p.id" : "0",
                     scope.only_winners ? "AND is_best" : "");
    return sql_query(store, sql, "iii", scope.run, scope.device, scope.problem);
}

Results store_results(Store *store, Arena *arena, ResultScope scope) {
    Results results = {};
    Result last = {};
    for (sqlite3_stmt *row = query_scope(store, arena, scope); sql_next(store, row);) {
        int64_t run = sqlite3_column_int64(row, 0), device = sqlite3_column_int64(row, 1),
                problem = sqlite3_column_int64(row, 2);
        if (!last.run || last.run->id != run)
            last.run = read_run(store, arena, run);
        if (!last.device || last.device->id != device)
            last.device = read_device(store, arena, device);
        if (!last.problem || last.problem->id != problem)
            last.problem = read_problem(store, arena, problem);
        last.trial = trial_from(arena, row);
        *ARENA_PUSH(arena, results.rows, results.count) = last;
    }
    return results;
}

const char *store_answer(Store *store, Arena *arena, int64_t device, const char *suite) {
    const char *answer = nullptr;
    sqlite3_stmt *row =
        sql_query(store, "SELECT answer FROM answers WHERE (device, suite) = (?, ?)", "it", device, suite);
    while (sql_next(store, row))
        answer = sql_text(arena, row, 0);
    return answer;
}

Settings store_settings(Store *store, Arena *arena, const char *json) {
    Settings settings = {};
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT key, iif(type IN ('true', 'false', 'null'), type, value),"
                                  " iif(type IN ('integer', 'real'), value, NULL), type IN ('true', 'false')"
                                  " FROM json_each(iif(json_valid(?1), ?1, '{}')) WHERE typeof(key) = 'text'",
                                  "t", json);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, settings.items, settings.count) = (Setting){
            sql_text(arena, row, 0), sql_text(arena, row, 1), sql_real(row, 2), sqlite3_column_int(row, 3)};
    return settings;
}

Results results_of_problem(Results all, size_t first) {
    Results problem = {all.rows + first, 1};
    while (first + problem.count < all.count && problem.rows[problem.count].problem == problem.rows->problem)
        problem.count++;
    return problem;
}
