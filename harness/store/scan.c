#include "store/scan.h"

#include "store/sql.h"

void store_begin_snapshot(Store *store) {
    sql_script(store, "BEGIN");
}

void store_end_snapshot(Store *store) {
    sql_script(store, "COMMIT");
    store_require_unchanged(store);
}

Ids store_run_ids(Store *store, Arena *arena, const char *label) {
    Ids ids = {};
    sqlite3_stmt *row = sql_query(
        store, "SELECT id FROM runs WHERE ?1 IS NULL OR label = ?1 ORDER BY started_at, id", "t", label);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, ids.items, ids.count) = sqlite3_column_int64(row, 0);
    return ids;
}

SampleSets store_sample_sets(Store *store, Arena *arena, int64_t trial) {
    SampleSets sets = {};
    double *times_ns = nullptr;
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT worker, phase, batch, key, value FROM samples s, "
                                  "json_each(s.times_ns) WHERE trial = ? ORDER BY s.rowid, key",
                                  "i", trial);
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
