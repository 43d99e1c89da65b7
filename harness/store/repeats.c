#include "store/repeats.h"

#include "stats/robust.h"
#include "store/sql.h"

static void close_worker(Arena *arena, Times *medians, Times *samples) {
    if (samples->count)
        *ARENA_PUSH(arena, medians->times_ns, medians->count) = median_of(samples->times_ns, samples->count);
    *samples = (Times){};
}

Times repeats_by_worker(Store *store, Arena *arena, int64_t trial) {
    Times medians = {}, samples = {};
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT worker, value FROM samples, json_each(times_ns)"
                                  " WHERE trial = ? AND phase = 'confirm' ORDER BY worker",
                                  trial);
    for (int64_t worker = 0; sql_next(store, row); worker = sqlite3_column_int64(row, 0)) {
        if (sqlite3_column_int64(row, 0) != worker)
            close_worker(arena, &medians, &samples);
        *ARENA_PUSH(arena, samples.times_ns, samples.count) = sqlite3_column_double(row, 1);
    }
    close_worker(arena, &medians, &samples);
    return medians;
}

Times repeats_by_run(Store *store, Arena *arena, const Result *result, int64_t except) {
    const RunRecord *run = result->run;
    Times figures = {};
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT median_ns FROM problems this CROSS JOIN runs r CROSS JOIN devices d ON d.run = r.id"
        " CROSS JOIN problems p ON (p.device, p.workload) = (d.id, this.workload)"
        " CROSS JOIN trials t ON t.problem = p.id AND is_best"
        " WHERE this.id = ?1 AND (label, host) = (?2, ?3) AND started_at <= ?4 AND (r.id <> ?5 OR p.id = ?1)"
        " AND device_id = ?6 AND driver IS ?7 AND (p.source_hash, p.data_hash) IS (this.source_hash, "
        "this.data_hash)"
        " AND median_ns > 0 ORDER BY started_at DESC LIMIT 30",
        result->problem->id, run->label, run->host, run->started_at, except, result->device->device_id,
        result->device->driver);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, figures.times_ns, figures.count) = sqlite3_column_double(row, 0);
    return figures;
}

void repeats_copy_worker(Store *from, int64_t from_trial, Store *to, int64_t to_trial) {
    int64_t worker = SQL_RUN(to, "SELECT max(worker) + 1 FROM samples WHERE trial = ?", to_trial);
    sqlite3_stmt *row = SQL_QUERY(
        from, "SELECT phase, batch, times_ns FROM samples WHERE trial = ? ORDER BY rowid", from_trial);
    while (sql_next(from, row))
        SQL_RUN(to, "INSERT INTO samples (trial, worker, phase, batch, times_ns) VALUES (?, ?, ?, ?, ?)",
                to_trial, worker, sql_view(row, 0), (int64_t)sqlite3_column_int64(row, 1), sql_view(row, 2));
}

void repeats_put_aside(Store *store, int64_t trial) {
    SQL_RUN(store, "UPDATE samples SET phase = 'search' WHERE trial = ?", trial);
}
