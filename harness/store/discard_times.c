#include "store/discard_times.h"

#include "store/sql.h"

#define PROBLEMS_OF_RUN "SELECT p.id FROM devices d JOIN problems p ON p.device = d.id WHERE d.run = ?1"

/* Gives trials a status and a message in place of their times. `trials` is a SELECT of their ids, in which ?1
 * is `run` and ?2 is `key`. */
static void discard_times(Store *store, const char *trials, int64_t run, const char *key, const char *status,
                          const char *message) {
    Arena arena = {};
    SQL_RUN(store, arena_format(&arena, "DELETE FROM samples WHERE trial IN (%s)", trials), run, key);
    SQL_RUN(store,
            arena_format(
                &arena,
                "UPDATE trials SET (status, message, samples, median_ns, ci_low_ns, ci_high_ns, metrics, "
                "doubts, is_best, is_tie) = (?3, ?4, 0, NULL, NULL, NULL, '{}', NULL, 0, 0) "
                "WHERE id IN (%s)",
                trials),
            run, key, status, message);
    arena_free(&arena);
}

/* A fault that spreads to other trials. `key` is the hash of their program, or the id of their problem. */
typedef struct {
    const char *key, *status, *message;
} SpreadingFault;

static SpreadingFault *read_faults(Store *store, Arena *arena, const char *sql, int64_t run, size_t *count) {
    SpreadingFault *faults = nullptr;
    sqlite3_stmt *row = SQL_QUERY(store, sql, run);
    for (*count = 0; sql_next(store, row);)
        *ARENA_PUSH(arena, faults, *count) =
            (SpreadingFault){sql_text(arena, row, 0), sql_text(arena, row, 1), sql_text(arena, row, 2)};
    return faults;
}

#define OF_PROGRAM \
    "FROM trials WHERE problem IN (" PROBLEMS_OF_RUN ") AND program_hash = ?2 AND median_ns NOTNULL"

bool store_discard_raced_times(Store *store, int64_t run) {
    Arena arena = {};
    size_t count;
    const SpreadingFault *races = read_faults(
        store, &arena,
        "SELECT program_hash, status, printf('its program has a data race: the output varied from launch to "
        "launch "
        "in %s/%s at %s, with local size %s, on %s', suite, benchmark, size, local_size, d.name)"
        " FROM trials t INDEXED BY races CROSS JOIN problems p ON p.id = t.problem CROSS JOIN devices d ON "
        "d.id = "
        "p.device JOIN workloads w ON w.id = p.workload WHERE is_race AND d.run = ? GROUP BY program_hash",
        run, &count);
    store_begin(store);
    for (size_t i = 0; i < count; i++) {
        SQL_RUN(store,
                "UPDATE problems SET is_finished = 0 WHERE id IN (SELECT problem " OF_PROGRAM
                " AND is_best) AND EXISTS"
                " (SELECT 1 FROM trials WHERE problem = problems.id AND median_ns NOTNULL AND program_hash "
                "!= ?2)",
                run, races[i].key);
        discard_times(store, "SELECT id " OF_PROGRAM, run, races[i].key, races[i].status, races[i].message);
    }
    if (count) {
        SQL_RUN(store,
                "UPDATE trials SET is_tie = 0 WHERE problem IN (" PROBLEMS_OF_RUN " AND NOT is_finished)",
                run);
        store_discard_disputed_times(store, run);
    }
    store_commit(store);
    arena_free(&arena);
    return count > 0;
}

void store_discard_disputed_times(Store *store, int64_t run) {
    Arena arena = {};
    size_t count;
    const SpreadingFault *disputes =
        read_faults(store, &arena,
                    "SELECT problem, status, message FROM trials WHERE status = 'disputed'"
                    " AND problem IN (" PROBLEMS_OF_RUN ") GROUP BY problem",
                    run, &count);
    store_begin(store);
    for (size_t i = 0; i < count; i++) {
        discard_times(store, "SELECT id FROM trials WHERE ?1 AND problem = ?2 AND median_ns NOTNULL", run,
                      disputes[i].key, disputes[i].status, disputes[i].message);
        SQL_RUN(store, "UPDATE problems SET outputs = NULL, is_finished = 1 WHERE id = ?", disputes[i].key);
    }
    store_commit(store);
    arena_free(&arena);
}
