#include "store/doubts.h"

#include <math.h>
#include <string.h>

#include "base/sensors.h"
#include "base/settings.h"
#include "store/read.h"
#include "store/sql.h"

Settings doubts_of(Store *store, Arena *arena, const Result *result) {
    const TrialRecord *trial = &result->trial;
    if (!status_has_time(trial->status))
        return (Settings){};
    const struct {
        bool holds;
        const char *mark, *sentence;
    } implied[] = {
        /* Another tool's results say nothing of checking. */
        {trial->status == STATUS_UNCHECKED && result->run->clsweep_version, DOUBT_UNCHECKED,
         "its output was not compared with an independent answer"},
        {trial->metrics && strstr(trial->metrics, "throttled") &&
             reading_in(store_settings(store, arena, trial->metrics)).is_throttled,
         "throttled", "the device was throttled while it was timed"},
        {text_equal(result->problem->strategy, "partial"), "search cut short",
         "the budget ended before all configurations were measured"},
    };
    Settings doubts = {}, stored = trial->doubts ? store_settings(store, arena, trial->doubts) : (Settings){};
    for (size_t i = 0; i < COUNT_OF(implied); i++)
        if (implied[i].holds)
            doubts =
                settings_with(arena, doubts, (Setting){implied[i].mark, implied[i].sentence, NAN, false});
    for (size_t i = 0; i < stored.count; i++)
        doubts = settings_with(arena, doubts, stored.items[i]);
    return doubts;
}

const char *doubts_marks(Arena *arena, Settings doubts) {
    Text marks = {};
    for (size_t i = 0; i < doubts.count; i++)
        text_add(&marks, "%s%s", i ? ", " : "", doubts.items[i].name);
    return text_finish(&marks, arena);
}

bool doubt_add(Store *store, Arena *arena, TrialRecord *trial, const char *mark, const char *sentence) {
    Settings doubts = store_settings(store, arena, trial->doubts);
    if (settings_find(doubts, mark))
        return false;
    trial->doubts = settings_json(arena, settings_with(arena, doubts, (Setting){mark, sentence, NAN, false}));
    return true;
}

#define PROBLEMS_OF_RUN "SELECT p.id FROM devices d JOIN problems p ON p.device = d.id WHERE d.run = ?1"

/* `trials` selects ids, by the run ?1 and the key ?2. */
static void take_times(Store *store, const char *trials, int64_t run, const char *key, const char *status,
                       const char *message) {
    Arena arena = {};
    SQL_RUN(store, arena_format(&arena, "DELETE FROM samples WHERE trial IN (%s)", trials), "it", run, key);
    SQL_RUN(store,
            arena_format(
                &arena,
                "UPDATE trials SET (status, message, samples, median_ns, ci_low_ns, ci_high_ns, metrics, "
                "doubts, is_best, is_tie) = (?3, ?4, 0, NULL, NULL, NULL, '{}', NULL, 0, 0) "
                "WHERE id IN (%s)",
                trials),
            "ittt", run, key, status, message);
    arena_free(&arena);
}

/* A fault, and the program or the problem that it spreads to. */
typedef struct {
    const char *key, *status, *message;
} Fault;

static Fault *read_faults(Store *store, Arena *arena, const char *sql, int64_t run, size_t *count) {
    Fault *faults = nullptr;
    sqlite3_stmt *row = sql_query(store, sql, "i", run);
    for (*count = 0; sql_next(store, row);)
        *ARENA_PUSH(arena, faults, *count) =
            (Fault){sql_text(arena, row, 0), sql_text(arena, row, 1), sql_text(arena, row, 2)};
    return faults;
}

#define OF_PROGRAM \
    "FROM trials WHERE problem IN (" PROBLEMS_OF_RUN ") AND program_hash = ?2 AND median_ns NOTNULL"

bool doubts_spread_races(Store *store, int64_t run) {
    Arena arena = {};
    size_t count;
    const Fault *races = read_faults(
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
                "it", run, races[i].key);
        take_times(store, "SELECT id " OF_PROGRAM, run, races[i].key, races[i].status, races[i].message);
    }
    if (count) {
        SQL_RUN(store,
                "UPDATE trials SET is_tie = 0 WHERE problem IN (" PROBLEMS_OF_RUN " AND NOT is_finished)",
                "i", run);
        doubts_spread_disputes(store, run);
    }
    store_commit(store);
    arena_free(&arena);
    return count > 0;
}

void doubts_spread_disputes(Store *store, int64_t run) {
    Arena arena = {};
    size_t count;
    const Fault *disputes =
        read_faults(store, &arena,
                    "SELECT problem, status, message FROM trials WHERE status = 'disputed'"
                    " AND problem IN (" PROBLEMS_OF_RUN ") GROUP BY problem",
                    run, &count);
    store_begin(store);
    for (size_t i = 0; i < count; i++) {
        take_times(store, "SELECT id FROM trials WHERE ?1 AND problem = ?2 AND median_ns NOTNULL", run,
                   disputes[i].key, disputes[i].status, disputes[i].message);
        SQL_RUN(store, "UPDATE problems SET outputs = NULL, is_finished = 1 WHERE id = ?", "t",
                disputes[i].key);
    }
    store_commit(store);
    arena_free(&arena);
}
