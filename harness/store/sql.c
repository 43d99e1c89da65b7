#include "store/sql.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"

static void require(Store *store, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return;
    interrupt_exit_if_asked(); /* which ends a wait for a lock */
    store_require_unchanged(store);
    const char *path = store->path, *reason = sqlite3_errmsg(store->db);
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT)
        fail(EXIT_USAGE, "%s: %s. The file was left as it is; name another with --db.", path, reason);
    if (code == SQLITE_IOERR && sqlite3_system_errno(store->db))
        fail(EXIT_ENVIRONMENT, "%s: %s (%s)", path, reason, strerror(sqlite3_system_errno(store->db)));
    fail(EXIT_ENVIRONMENT, "%s: %s", path, reason);
}

static sqlite3_stmt *prepare(Store *store, const char *sql) {
    for (size_t i = 0; i < store->prepared_count; i++) {
        if (text_equal(store->prepared[i].sql, sql)) {
            sqlite3_reset(store->prepared[i].statement);
            return store->prepared[i].statement;
        }
    }
    sqlite3_stmt *statement;
    require(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, nullptr));
    *ARENA_PUSH(&store->arena, store->prepared, store->prepared_count) =
        (struct Prepared){arena_text(&store->arena, sql), statement};
    return statement;
}

static int bind(sqlite3_stmt *statement, int position, SqlValue value) {
    if (value.kind == SQL_TEXT)
        return sqlite3_bind_text(statement, position, value.text, -1, SQLITE_TRANSIENT);
    return value.kind == SQL_INTEGER ? sqlite3_bind_int64(statement, position, value.integer)
                                     : sqlite3_bind_double(statement, position, value.real);
}

sqlite3_stmt *sql_query(Store *store, const char *sql, const SqlValue *values, size_t count) {
    sqlite3_stmt *statement = prepare(store, sql);
    for (size_t i = 0; i < count; i++)
        require(store, bind(statement, (int)i + 1, values[i]));
    return statement;
}

bool sql_next(Store *store, sqlite3_stmt *statement) {
    int code = sqlite3_step(statement);
    require(store, code);
    return code == SQLITE_ROW;
}

int64_t sql_finish(Store *store, sqlite3_stmt *statement) {
    if (!sql_next(store, statement))
        return 0;
    int64_t first = sqlite3_column_int64(statement, 0);
    while (sql_next(store, statement)) {
    }
    return first;
}

int64_t sql_inserted(Store *store, sqlite3_stmt *statement) {
    sql_finish(store, statement);
    return sqlite3_changes(store->db) ? sqlite3_last_insert_rowid(store->db) : 0;
}

void sql_script(Store *store, const char *sql) {
    require(store, sqlite3_exec(store->db, sql, nullptr, nullptr, nullptr));
}

const char *sql_view(sqlite3_stmt *statement, int column) {
    bool is_null = sqlite3_column_type(statement, column) == SQLITE_NULL;
    const char *text = (const char *)sqlite3_column_text(statement, column);
    if (!text && !is_null)
        fail(EXIT_ENVIRONMENT, "out of memory");
    return text;
}

char *sql_text(Arena *arena, sqlite3_stmt *statement, int column) {
    return arena_text(arena, sql_view(statement, column));
}

double sql_real(sqlite3_stmt *statement, int column) {
    return sqlite3_column_type(statement, column) == SQLITE_NULL ? (double)NAN
                                                                 : sqlite3_column_double(statement, column);
}

RunState sql_run_state(sqlite3_stmt *statement, int column) {
    int position = text_position(sql_view(statement, column), run_state_names);
    return position < 0 ? RUN_RUNNING : (RunState)position;
}

RunOrigin sql_run_origin(sqlite3_stmt *statement, int column) {
    return text_equal(sql_view(statement, column), run_origin_names[ORIGIN_MEASURED]) ? ORIGIN_MEASURED
                                                                                      : ORIGIN_IMPORTED;
}

Headline sql_headline(sqlite3_stmt *statement, int column) {
    int number = sqlite3_column_int(statement, column);
    return number < 0 || number > HEADLINE_LATENCY ? HEADLINE_TIME : (Headline)number;
}

void sql_disconnect(Store *store) {
    store_require_unchanged(store);
    while (store->prepared_count)
        sqlite3_finalize(store->prepared[--store->prepared_count].statement);
    sqlite3_close(store->db);
    store->prepared = nullptr;
    store->is_unlocked = false;
}
