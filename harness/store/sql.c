#include "store/sql.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/interrupt.h"

#define WITHOUT_LOCKS "?immutable=1"

/* The log lies beside the file itself, not beside a link to it. */
static const char *real_path(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_text(arena, real) : path;
}

bool sql_has_log(Arena *arena, const char *path) {
    return access(arena_format(arena, "%s-wal", real_path(arena, path)), F_OK) == 0;
}

bool sql_is_read_only(Arena *arena, const char *path) {
    return access(path, F_OK) == 0 &&
           (access(path, W_OK) != 0 || access(path_folder(arena, real_path(arena, path)), W_OK) != 0);
}

/* Even a reader makes a log beside the file. In a read-only folder it cannot. For a read-only file it cannot
 * remove the log again, which then locks the owner out. If no log exists then nobody is writing, so such a
 * file is opened without locks and without a log. */
const char *sql_uri(Arena *arena, const char *path) {
    Text uri = {};
    text_add(&uri, "file:");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_add(&uri, isalnum(*at) ? "%c" : "%%%02X", *at);
    text_add(&uri, "%s", sql_is_read_only(arena, path) && !sql_has_log(arena, path) ? WITHOUT_LOCKS : "");
    return text_finish(&uri, arena);
}

void sql_require_unchanged(const Store *store) {
    struct stat now;
    const struct timespec *then = &store->file.st_mtim;
    if (store->is_unlocked && stat(store->path, &now) == 0 &&
        (now.st_size != store->file.st_size || now.st_mtim.tv_sec != then->tv_sec ||
         now.st_mtim.tv_nsec != then->tv_nsec))
        fail(EXIT_ENVIRONMENT,
             "%s was written to while it was being read, so what was read may be wrong; try again",
             store->path);
}

bool sql_uri_is_unlocked(const char *uri) {
    return text_ends_with(uri, WITHOUT_LOCKS);
}

static void require_success(Store *store, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return;
    interrupt_exit_if_asked(); /* An interrupt ends a wait for a lock, and so shows up as an error. */
    sql_require_unchanged(store);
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
    require_success(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, nullptr));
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
        require_success(store, bind(statement, (int)i + 1, values[i]));
    return statement;
}

bool sql_next(Store *store, sqlite3_stmt *statement) {
    int code = sqlite3_step(statement);
    require_success(store, code);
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
    require_success(store, sqlite3_exec(store->db, sql, nullptr, nullptr, nullptr));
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
    sql_require_unchanged(store);
    while (store->prepared_count)
        sqlite3_finalize(store->prepared[--store->prepared_count].statement);
    sqlite3_close(store->db);
    store->prepared = nullptr;
    store->is_unlocked = false;
}
