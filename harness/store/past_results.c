#include "store/past_results.h"

#include <math.h>

#include "store/sql.h"

/* These two select the runs of the device ?1 that have the origin ?2. */
#define RUNS_OF_DEVICE " FROM devices d CROSS JOIN runs r ON r.id = d.run"
#define IS_OF_DEVICE " WHERE d.device_id = ?1 AND r.origin = ?2"

static PastResult read_past_result(Arena *arena, sqlite3_stmt *row) {
    return (PastResult){
        .run = sqlite3_column_int64(row, 0),
        .run_uuid = sql_text(arena, row, 1),
        .started_at = sql_text(arena, row, 2),
        .driver = sql_text(arena, row, 13),
        .time_s = sql_real(row, 3),
        .problem = {.bytes = sql_real(row, 4),
                    .flops = sql_real(row, 5),
                    .items = sql_real(row, 6),
                    .source_hash = sql_text(arena, row, 14),
                    .item = sql_text(arena, row, 7),
                    .headline = sql_headline(row, 8)},
        .winner = {.median_ns = sql_real(row, 9),
                   .ci_low_ns = sql_real(row, 10),
                   .ci_high_ns = sql_real(row, 11),
                   .published_rate = sql_real(row, 12),
                   .metrics = sql_text(arena, row, 15)},
    };
}

PastSeries store_past_series(Store *store, Arena *arena, const Result *latest, const char *label,
                             const char *size) {
    const char *device_id = latest->device->device_id, *origin = run_origin_names[latest->run->origin];
    PastSeries series = {};
    int64_t workload = 0;
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT label, size, w.id FROM (SELECT d.id, label, started_at" RUNS_OF_DEVICE IS_OF_DEVICE
        "  AND (?5 IS NULL OR label = ?5) AND started_at <= ?7 ORDER BY started_at DESC LIMIT 100) recent"
        " CROSS JOIN workloads w ON (suite, benchmark) = (?3, ?4) AND (?6 IS NULL OR size = ?6)"
        " CROSS JOIN problems p ON (p.device, p.workload) = (recent.id, w.id)"
        " GROUP BY label, w.id ORDER BY sum(is_featured) DESC, count(*) DESC, max(started_at) DESC, w.id DESC"
        " LIMIT 1",
        device_id, origin, latest->problem->suite, latest->problem->benchmark, label, size,
        latest->run->started_at);
    while (sql_next(store, row)) {
        series = (PastSeries){.label = sql_text(arena, row, 0), .size = sql_text(arena, row, 1)};
        workload = sqlite3_column_int64(row, 2);
    }
    row = SQL_QUERY(
        store,
        "SELECT r.id, uuid, started_at, (julianday(started_at) - 2440587.5) * 86400, bytes, flops,"
        " items, item, headline, median_ns, ci_low_ns, ci_high_ns, published_rate, driver, "
        "source_hash, metrics" RUNS_OF_DEVICE " CROSS JOIN problems p ON (p.device, p.workload) = (d.id, ?3)"
        " LEFT JOIN trials t ON t.problem = p.id AND t.is_best" IS_OF_DEVICE
        " AND label = ?4 ORDER BY started_at",
        device_id, origin, workload, series.label);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, series.items, series.count) = read_past_result(arena, row);
    return series;
}

Results store_similar_winners(Store *store, Arena *arena, const Result *result, int64_t except) {
    const RunRecord *run = result->run;
    Results winners = {};
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT median_ns, metrics FROM problems this CROSS JOIN runs r CROSS JOIN devices d ON d.run = r.id"
        " CROSS JOIN problems p ON (p.device, p.workload) = (d.id, this.workload)"
        " CROSS JOIN trials t ON t.problem = p.id AND is_best"
        " WHERE this.id = ?1 AND (label, host) = (?2, ?3) AND started_at <= ?4 AND (r.id <> ?5 OR p.id = ?1)"
        " AND device_id = ?6 AND driver IS ?7 AND (p.source_hash, p.data_hash) IS (this.source_hash, "
        "this.data_hash)"
        " AND median_ns > 0 ORDER BY started_at DESC LIMIT 30",
        result->problem->id, run->label, run->host, run->started_at, except, result->device->device_id,
        result->device->driver);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, winners.rows, winners.count) =
            (Result){.problem = result->problem,
                     .trial = {.median_ns = sql_real(row, 0), .metrics = sql_text(arena, row, 1)}};
    return winners;
}

/* Joins the runs `r` that have the label and host of run ?1 and precede it, with device ?2 in each of them as
 * `d`. CROSS JOIN keeps SQLite from reordering the joins. */
#define RUNS_BEFORE(order)                                                                               \
    " FROM runs this CROSS JOIN runs r ON (r.label, r.host) = (this.label, this.host) AND this.id = ?1"  \
    " AND r.started_at <= this.started_at AND (r.started_at, r.id) " order " (this.started_at, this.id)" \
    " CROSS JOIN devices d ON (d.run, d.device_id) = (r.id, ?2)"
#define EARLIER_RUNS RUNS_BEFORE("<")
#define RUNS_UP_TO_THIS RUNS_BEFORE("<=")
#define ONLY_LATEST " ORDER BY r.started_at DESC, r.id DESC LIMIT 1"

Strings store_changes_since_previous_run(Store *store, Arena *arena, int64_t run, const char *device_id,
                                         const Workload *workload) {
    int64_t id = store_workload_id(store, workload);
    int64_t before = SQL_RUN(store,
                             "SELECT r.id" EARLIER_RUNS " WHERE ?3 = 0 OR EXISTS"
                             " (SELECT 1 FROM problems WHERE (device, workload) = (d.id, ?3))" ONLY_LATEST,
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

Status store_previous_status(Store *store, const Result *result) {
    Status status = STATUS_COUNT;
    sqlite3_stmt *row =
        SQL_QUERY(store,
                  "SELECT status" EARLIER_RUNS " CROSS JOIN problems p ON p.device = d.id"
                  " AND p.workload = (SELECT workload FROM problems WHERE id = ?3)"
                  " CROSS JOIN trials t ON (t.problem, t.config, t.local_size) = (p.id, ?4, ?5)" ONLY_LATEST,
                  result->run->id, result->device->device_id, result->problem->id, result->trial.config,
                  result->trial.local_size);
    while (sql_next(store, row))
        status = status_from_name(sql_view(row, 0));
    return status;
}

PastOutputs *store_past_outputs(Store *store, Arena *arena, const Result *result, size_t *count) {
    const ProblemRecord *problem = result->problem;
    int64_t workload =
        store_workload_id(store, &(Workload){problem->suite, problem->benchmark, problem->size});
    PastOutputs *runs = nullptr;
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT r.id, driver, inputs, outputs, source_hash, data_hash, EXISTS (SELECT 1 FROM acceptances a"
        " WHERE (a.run, a.device_id, a.workload) = (r.id, ?2, ?3))" RUNS_UP_TO_THIS
        " CROSS JOIN problems p ON (p.device, p.workload) = (d.id, ?3)"
        " WHERE outputs NOTNULL AND is_finished ORDER BY r.started_at, r.id",
        result->run->id, result->device->device_id, workload);
    for (*count = 0; sql_next(store, row);)
        *ARENA_PUSH(arena, runs, *count) = (PastOutputs){
            .run = sqlite3_column_int64(row, 0),
            .driver = sql_text(arena, row, 1),
            .inputs = sql_text(arena, row, 2),
            .outputs = sql_text(arena, row, 3),
            .source_hash = sql_text(arena, row, 4),
            .data_hash = sql_text(arena, row, 5),
            .is_accepted = sqlite3_column_int(row, 6),
        };
    return runs;
}

/* The workload `w` belongs to ?1, which is SUITE or SUITE/BENCHMARK. */
#define HAS_NAME " ?1 IN (w.suite, w.suite || '/' || w.benchmark)"

static double peak_rate_in_run(Store *store, int64_t device, const char *name) {
    double rate = NAN;
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT max(coalesce(published_rate, iif(w.suite = ?1, bytes, coalesce(flops, items)) / median_ns))"
        " FROM problems p CROSS JOIN workloads w ON w.id = p.workload"
        " CROSS JOIN trials t ON t.problem = p.id AND t.is_best"
        " WHERE p.device = ?2 AND" HAS_NAME " AND (w.suite <> ?1 OR p.cache = 'exceeds')",
        name, device);
    while (sql_next(store, row))
        rate = sql_real(row, 0);
    return rate;
}

double store_peak_rate(Store *store, const Result *result, const char *name) {
    double rate = peak_rate_in_run(store, result->device->id, name);
    if (!isnan(rate) || !SQL_RUN(store, "SELECT count(*) FROM workloads w WHERE" HAS_NAME, name))
        return rate;
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT d.id FROM devices d JOIN runs r ON r.id = d.run"
                                  " WHERE device_id = ? AND origin = ? ORDER BY started_at DESC",
                                  result->device->device_id, run_origin_names[result->run->origin]);
    while (isnan(rate) && sql_next(store, row))
        rate = peak_rate_in_run(store, sqlite3_column_int64(row, 0), name);
    sqlite3_reset(row);
    return rate;
}
