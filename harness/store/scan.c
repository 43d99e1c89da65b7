#include "store/scan.h"

#include "store/sql.h"

void store_begin_snapshot(Store *store) {
    sql_script(store, "BEGIN");
}

void store_end_snapshot(Store *store) {
    sql_script(store, "COMMIT");
    store_require_unchanged(store);
}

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
