#include "store/samples.h"

#include "base/json.h"
#include "store/sql.h"

SampleSets store_sample_sets(Store *store, Arena *arena, int64_t trial) {
    SampleSets sets = {};
    double *times_ns = nullptr;
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT worker, phase, batch, key, value FROM samples s, "
                                  "json_each(s.times_ns) WHERE trial = ? ORDER BY s.rowid, key",
                                  trial);
    while (sql_next(store, row)) {
        if (!sets.count || sqlite3_column_int64(row, 3) == 0)
            *ARENA_PUSH(arena, sets.items, sets.count) = (SampleSet){.worker = sqlite3_column_int64(row, 0),
                                                                     .phase = sql_text(arena, row, 1),
                                                                     .batch = sqlite3_column_int64(row, 2)};
        SampleSet *set = &sets.items[sets.count - 1];
        *ARENA_PUSH(arena, times_ns, set->count) = sql_real(row, 4);
        set->times_ns = times_ns;
    }
    return sets;
}

int64_t store_last_worker(Store *store, int64_t run) {
    return SQL_RUN(store,
                   "SELECT max(worker) FROM devices d JOIN problems p ON p.device = d.id"
                   " JOIN trials t ON t.problem = p.id JOIN samples s ON s.trial = t.id WHERE d.run = ?",
                   run);
}

void store_add_samples(Store *store, int64_t trial, const SampleSet *samples) {
    if (!samples->count)
        return;
    Arena arena = {};
    Json *times = json_new_array(&arena);
    for (size_t i = 0; i < samples->count; i++)
        json_add_number(times, nullptr, samples->times_ns[i]);
    SQL_RUN(store, "INSERT INTO samples (trial, worker, phase, batch, times_ns) VALUES (?, ?, ?, ?, ?)",
            trial, samples->worker, samples->phase, samples->batch, json_compact(&arena, times));
    arena_free(&arena);
}

void store_copy_samples(Store *from, int64_t from_trial, Store *to, int64_t to_trial) {
    int64_t worker = SQL_RUN(to, "SELECT max(worker) + 1 FROM samples WHERE trial = ?", to_trial);
    sqlite3_stmt *row = SQL_QUERY(
        from, "SELECT phase, batch, times_ns FROM samples WHERE trial = ? ORDER BY rowid", from_trial);
    while (sql_next(from, row))
        SQL_RUN(to, "INSERT INTO samples (trial, worker, phase, batch, times_ns) VALUES (?, ?, ?, ?, ?)",
                to_trial, worker, sql_view(row, 0), (int64_t)sqlite3_column_int64(row, 1), sql_view(row, 2));
}

void store_move_samples_to_search(Store *store, int64_t trial) {
    SQL_RUN(store, "UPDATE samples SET phase = 'search' WHERE trial = ?", trial);
}

#define OLD_TRIALS                                                                                           \
    " FROM (SELECT *, row_number() OVER (PARTITION BY label, host ORDER BY started_at DESC, id DESC) AS age" \
    " FROM runs) r JOIN devices d ON d.run = r.id JOIN problems p ON p.device = d.id"                        \
    " JOIN trials t ON t.problem = p.id JOIN samples s ON s.trial = t.id"                                    \
    " WHERE julianday('now') - julianday(started_at) >= ?1 AND age > ?2"

PruneCounts store_prune_samples(Store *store, double days, int64_t kept_runs, bool is_dry_run) {
    PruneCounts pruned = {};
    store_begin(store);
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT count(DISTINCT r.id), sum(json_array_length(times_ns))" OLD_TRIALS, days, kept_runs);
    while (sql_next(store, row))
        pruned = (PruneCounts){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
    if (!is_dry_run)
        SQL_RUN(store, "DELETE FROM samples WHERE trial IN (SELECT t.id" OLD_TRIALS ")", days, kept_runs);
    store_commit(store);
    if (pruned.runs && !is_dry_run)
        sql_script(store, "VACUUM");
    return pruned;
}
