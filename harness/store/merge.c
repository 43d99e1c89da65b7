#include "store/merge.h"

#include "store/imported_results.h"
#include "store/merge_tables.h"
#include "store/migrate.h"
#include "store/results.h"
#include "store/sql.h"

/* How far a copy of the problem `p` of the run `r` has progressed, as values to compare in order. The sum of
 * the times only breaks the tie between two resumptions of one run, so that the order of merges does not
 * matter. */
#define PROBLEM_PROGRESS(db, p, r)                                                                      \
    "(" r ".origin = 'measured', " p ".is_finished, " r ".state = 'complete',"                          \
    " (SELECT count(*) FROM " db ".trials WHERE problem = " p ".id),"                                   \
    " (SELECT count(*) FROM " db ".trials t JOIN " db ".samples s ON s.trial = t.id WHERE problem = " p \
    ".id),"                                                                                             \
    " (SELECT total(round(median_ns)) FROM " db ".trials WHERE problem = " p ".id))"
/* The same for a run. A resumed run has the state `running` again, so the number of its results is compared
 * before whether it is `interrupted`. */
#define RUN_PROGRESS(db, r)                                                                                 \
    "(" r ".origin = 'measured', " r ".state = 'complete', (SELECT count(*) FROM " db ".devices d JOIN " db \
    ".problems p ON p.device = d.id JOIN " db ".trials t ON t.problem = p.id WHERE d.run = " r ".id), " r   \
    ".state = 'interrupted')"
/* 1 if their copy is ahead, -1 if ours is, and 0 if neither is. */
#define PRECEDENCE(theirs, ours) "(" theirs " > " ours ") - (" theirs " < " ours ")"
#define RUN_PRECEDENCE PRECEDENCE(RUN_PROGRESS("other", "o"), RUN_PROGRESS("main", "m"))
#define PROBLEM_PRECEDENCE \
    PRECEDENCE(PROBLEM_PROGRESS("other", "op", "o"), PROBLEM_PROGRESS("main", "mp", "m"))

/* Decides which copy of each run and problem takes precedence; see merge_tables.h. Two finished imports may
 * each hold a part of one sweep, so neither takes precedence and their trials are pooled. */
static const char compare_copies[] =
    "CREATE TEMP TABLE precedence_runs (old INTEGER PRIMARY KEY, precedence);"
    "INSERT INTO precedence_runs SELECT o.id, " RUN_PRECEDENCE
    " FROM other.runs o JOIN main.runs m USING (uuid);"
    "CREATE TEMP TABLE precedence_problems (old INTEGER PRIMARY KEY, new, is_pooled, precedence);"
    "INSERT INTO precedence_problems SELECT op.id, mp.id,"
    " o.origin = 'imported' AND m.origin = 'imported' AND op.is_finished AND "
    "mp.is_finished, " PROBLEM_PRECEDENCE " FROM other.runs o CROSS JOIN main.runs m USING (uuid)"
    " CROSS JOIN other.devices od ON od.run = o.id"
    " CROSS JOIN main.devices md ON (md.run, md.device_id) = (m.id, od.device_id)"
    " CROSS JOIN other.problems op ON op.device = od.id"
    " CROSS JOIN other.workloads ow ON ow.id = op.workload"
    " CROSS JOIN main.workloads mw USING (suite, benchmark, size)"
    " CROSS JOIN main.problems mp ON (mp.device, mp.workload) = (md.id, mw.id);"
    "UPDATE precedence_problems SET precedence = 0 WHERE is_pooled";

/* The source is checked on a connection of its own, so that a message names the file that is at fault. */
static Store *open_and_check_source(const char *path) {
    Store *source = store_open(path, STORE_READ);
    if (SQL_RUN(source, "SELECT 1 FROM pragma_quick_check WHERE quick_check != 'ok' LIMIT 1") ||
        SQL_RUN(source, "SELECT 1 FROM pragma_foreign_key_check LIMIT 1"))
        fail(EXIT_USAGE, "%s is damaged, and nothing of it was merged", path);
    return source;
}

static void require_pooled_results_agree(Store *store, Arena *arena, const char *path) {
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT suite, benchmark, started_at FROM precedence_problems l CROSS JOIN other.trials o ON "
        "o.problem = "
        "l.old"
        " CROSS JOIN main.trials m ON (m.problem, m.config, m.local_size) = (l.new, o.config, o.local_size)"
        " JOIN main.problems p ON p.id = l.new JOIN main.workloads w ON w.id = p.workload"
        " JOIN main.devices d ON d.id = p.device JOIN main.runs r ON r.id = d.run WHERE is_pooled AND "
        "(m.status != o.status OR"
        " abs(coalesce(m.median_ns, m.published_rate) / coalesce(o.median_ns, o.published_rate) - 1) >= ?)",
        UPSERT_TOLERANCE);
    if (sql_next(store, row))
        fail(EXIT_USAGE,
             "%s and %s hold different imported results for %s/%s at %s, on a device of one name, so nothing "
             "was merged. If they come from different machines, import them with --host.",
             path, store->path, sql_text(arena, row, 0), sql_text(arena, row, 1), sql_text(arena, row, 2));
}

static Ids select_ids(Store *store, Arena *arena, const char *sql) {
    Ids ids = {};
    for (sqlite3_stmt *row = SQL_QUERY(store, sql); sql_next(store, row);)
        *ARENA_PUSH(arena, ids.items, ids.count) = sqlite3_column_int64(row, 0);
    return ids;
}

static void elect_pooled_winners(Store *store, Arena *arena) {
    Ids problems = select_ids(store, arena, "SELECT new FROM precedence_problems WHERE is_pooled");
    for (size_t i = 0; i < problems.count; i++)
        store_mark_winner(store, problems.items[i], true);
}

static void drop_scratch_tables(Store *store, Arena *arena) {
    Text drops = {};
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT name FROM temp.sqlite_master WHERE name GLOB 'map_*' OR name GLOB "
                         "'precedence_*' OR name GLOB 'only_*'");
    while (sql_next(store, row))
        text_add(&drops, "DROP TABLE temp.\"%s\";", sql_view(row, 0));
    sql_script(store, text_finish(&drops, arena));
}

static void attach_and_begin(Store *store, Arena *arena, Store *source) {
    SQL_RUN(store, "ATTACH ? AS other", source->is_copy ? "" : sql_uri(arena, source->path));
    if (source->is_copy)
        migrate_copy_database(source, store->db, "other");
    /* BEGIN IMMEDIATE would lock the other database too; an update of no rows locks only this one. */
    sql_script(store, "BEGIN; UPDATE main.runs SET id = id WHERE 0");
}

static void commit_and_detach(Store *store, Arena *arena) {
    drop_scratch_tables(store, arena);
    sql_script(store, "COMMIT; DETACH other");
}

MergeOutcome store_merge(Store *store, Arena *arena, const char *path) {
    Store *source = open_and_check_source(path);
    attach_and_begin(store, arena, source);
    sql_script(store, compare_copies);
    require_pooled_results_agree(store, arena, path);
    sql_script(store, "DELETE FROM main.trials WHERE problem IN (SELECT new FROM precedence_problems WHERE "
                      "precedence > 0)");
    merge_tables(store, arena);
    elect_pooled_winners(store, arena);
    MergeOutcome outcome = {
        .runs = select_ids(
            store, arena, "SELECT new FROM map_runs JOIN main.runs r ON r.id = new ORDER BY started_at, new"),
        .advanced = (size_t)SQL_RUN(store, "SELECT count(*) FROM precedence_runs WHERE precedence > 0"),
    };
    outcome.added = outcome.runs.count - (size_t)SQL_RUN(store, "SELECT count(*) FROM precedence_runs");
    store_close(source);
    commit_and_detach(store, arena);
    return outcome;
}

void store_extract(Store *store, Arena *arena, const char *path, Ids runs, bool with_samples) {
    Store *source = store_open(path, STORE_READ);
    attach_and_begin(store, arena, source);
    store_close(source);
    sql_script(store, "CREATE TEMP TABLE only_runs (id INTEGER PRIMARY KEY)");
    for (size_t i = 0; i < runs.count; i++)
        SQL_RUN(store, "INSERT OR IGNORE INTO only_runs VALUES (?)", runs.items[i]);
    sql_script(
        store,
        "CREATE TEMP TABLE only_workloads AS SELECT workload FROM other.acceptances WHERE run IN only_runs"
        " UNION SELECT workload FROM other.devices d JOIN other.problems p ON p.device = d.id WHERE run IN "
        "only_runs");
    if (!with_samples)
        sql_script(store, "CREATE TEMP TABLE only_samples (id)");
    merge_tables(store, arena);
    commit_and_detach(store, arena);
}
