#include "store/sql.h"

#include <math.h>
#include <stdarg.h>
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

sqlite3_stmt *sql_query(Store *store, const char *sql, const char *types, ...) {
    sqlite3_stmt *statement = prepare(store, sql);
    va_list values;
    va_start(values, types);
    for (int i = 1; *types; types++, i++) {
        if (*types == 't')
            require(store,
                    sqlite3_bind_text(statement, i, va_arg(values, const char *), -1, SQLITE_TRANSIENT));
        else if (*types == 'i')
            require(store, sqlite3_bind_int64(statement, i, va_arg(values, int64_t)));
        else if (*types == 'b')
            require(store, sqlite3_bind_int(statement, i, va_arg(values, int)));
        else
            require(store, sqlite3_bind_double(statement, i, va_arg(values, double)));
    }
    va_end(values);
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

void sql_disconnect(Store *store) {
    store_require_unchanged(store);
    while (store->prepared_count)
        sqlite3_finalize(store->prepared[--store->prepared_count].statement);
    sqlite3_close(store->db);
    store->prepared = nullptr;
    store->is_unlocked = false;
}
