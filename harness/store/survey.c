#include "store/survey.h"

#include "store/sql.h"

void survey_begin(Store *store) {
    sql_script(store, "PRAGMA mmap_size = 2000000000; BEGIN");
}

DeviceRuns survey_device_runs(Store *store, Arena *arena, bool with_indices) {
    DeviceRuns device_runs = {};
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT r.id, d.id, device_id, name, type, platform, label, origin, clsweep_version IS NOT NULL,"
        " iif(?1 AND json_valid(facts), json_extract(facts, '$.platform_index') || ':' ||"
        "  json_extract(facts, '$.device_index'), NULL)"
        " FROM devices d JOIN runs r ON r.id = d.run"
        " ORDER BY state = 'complete' DESC, started_at DESC, r.id DESC, d.id",
        with_indices);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, device_runs.items, device_runs.count) = (DeviceRun){
            .run = sqlite3_column_int64(row, 0),
            .device = sqlite3_column_int64(row, 1),
            .names = {.device_id = sql_text(arena, row, 2),
                      .name = sql_text(arena, row, 3),
                      .type = sql_text(arena, row, 4),
                      .platform = sql_text(arena, row, 5),
                      .indices = sql_text(arena, row, 9)},
            .label = sql_text(arena, row, 6),
            .origin = sql_run_origin(row, 7),
            .is_by_clsweep = sqlite3_column_int(row, 8),
        };
    return device_runs;
}

WorkloadNames survey_workloads(Store *store, Arena *arena) {
    WorkloadNames workloads = {};
    sqlite3_stmt *row = SQL_QUERY(store, "SELECT id, suite, benchmark, size FROM workloads ORDER BY id");
    while (sql_next(store, row)) {
        size_t id = (size_t)sqlite3_column_int64(row, 0);
        while (workloads.count < id)
            (void)ARENA_PUSH(arena, workloads.items, workloads.count);
        *ARENA_PUSH(arena, workloads.items, workloads.count) =
            (WorkloadName){sql_text(arena, row, 1), sql_text(arena, row, 2), sql_text(arena, row, 3)};
    }
    return workloads;
}

void survey_problems(Store *store, const DeviceRun *device_run,
                     void (*found)(void *, int64_t problem, size_t workload), void *context) {
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT id, workload FROM problems WHERE device = ? ORDER BY workload", device_run->device);
    while (sql_next(store, row))
        found(context, sqlite3_column_int64(row, 0), (size_t)sqlite3_column_int64(row, 1));
}

LaunchTimes survey_launch_times(Store *store, Arena *arena, int64_t trial) {
    LaunchTimes times = {};
    sqlite3_stmt *row =
        SQL_QUERY(store,
                  "SELECT value FROM samples, json_each(times_ns) WHERE trial = ?1 AND value > 0"
                  " AND phase = (SELECT min(phase) FROM samples WHERE trial = ?1) ORDER BY value",
                  trial);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, times.times_ns, times.count) = sql_real(row, 0);
    return times;
}

/* The runs of the device ?1 with the origin ?2. */
#define RUNS_OF_DEVICE " FROM devices d CROSS JOIN runs r ON r.id = d.run"
#define IS_OF_DEVICE " WHERE d.device_id = ?1 AND r.origin = ?2"

static PastResult past_result(Arena *arena, sqlite3_stmt *row) {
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
                   .published_rate = sql_real(row, 12)},
    };
}

PastSeries survey_series(Store *store, Arena *arena, const Result *latest, const char *label,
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
    row =
        SQL_QUERY(store,
                  "SELECT r.id, uuid, started_at, (julianday(started_at) - 2440587.5) * 86400, bytes, flops,"
                  " items, item, headline, median_ns, ci_low_ns, ci_high_ns, published_rate, driver, "
                  "source_hash" RUNS_OF_DEVICE " CROSS JOIN problems p ON (p.device, p.workload) = (d.id, ?3)"
                  " LEFT JOIN trials t ON t.problem = p.id AND t.is_best" IS_OF_DEVICE
                  " AND label = ?4 ORDER BY started_at",
                  device_id, origin, workload, series.label);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, series.items, series.count) = past_result(arena, row);
    return series;
}

FailureKinds survey_failures(Store *store, Arena *arena, int64_t problem) {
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
