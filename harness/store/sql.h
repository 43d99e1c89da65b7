/* Private to store/: the connection, prepared statements, and reading their columns. Any SQLite error ends
 * the process. */
#pragma once

#include <sqlite3.h>
#include <sys/stat.h>

#include "base/text.h"
#include "model/records.h"

typedef struct Store Store;

struct Store {
    sqlite3 *db;
    const char *path;
    struct stat file; /* The file's status when it was opened. */
    bool is_unlocked; /* The file is read without locks; see sql_uri(). */
    bool is_copy;     /* `db` is a migrated copy of a file of an older format. */
    double busy_since_s;
    int transaction_depth; /* The number of store_begin() calls that are not yet committed. */
    Arena arena;
    struct Prepared {
        const char *sql;
        sqlite3_stmt *statement;
    } *prepared;
    size_t prepared_count;
};

/* Returns the URI by which SQLite is to open the file. */
const char *sql_uri(Arena *arena, const char *path);
/* Returns whether a URI from sql_uri() opens its file without locks. */
bool sql_uri_is_unlocked(const char *uri);
/* Returns whether a write-ahead log lies beside the database. */
bool sql_has_log(Arena *arena, const char *path);
/* Returns whether the database exists, and either it or its folder cannot be written to. */
bool sql_is_read_only(Arena *arena, const char *path);
/* Fails if a file that is read without locks has changed since it was opened, which SQLite would not notice.
 */
void sql_require_unchanged(const Store *store);

/* A value for a statement's parameter. A nullptr text and NAN are NULL. */
typedef struct {
    enum : uint8_t { SQL_TEXT, SQL_INTEGER, SQL_REAL } kind;
    union {
        const char *text;
        int64_t integer;
        double real;
    };
} SqlValue;

static inline SqlValue sql_text_value(const char *text) {
    return (SqlValue){SQL_TEXT, .text = text};
}
static inline SqlValue sql_integer_value(int64_t integer) {
    return (SqlValue){SQL_INTEGER, .integer = integer};
}
static inline SqlValue sql_real_value(double real) {
    return (SqlValue){SQL_REAL, .real = real};
}

/* The C type of a value decides how it is bound. */
// clang-format off
#define SQL_VALUE(value) _Generic((value), \
    char *: sql_text_value, const char *: sql_text_value, double: sql_real_value, \
    bool: sql_integer_value, int: sql_integer_value, long: sql_integer_value, long long: sql_integer_value)(value)
#define SQL_VALUES_1(value) SQL_VALUE(value)
#define SQL_VALUES_2(value, ...) SQL_VALUE(value) __VA_OPT__(, SQL_VALUES_1(__VA_ARGS__))
#define SQL_VALUES_3(value, ...) SQL_VALUE(value) __VA_OPT__(, SQL_VALUES_2(__VA_ARGS__))
#define SQL_VALUES_4(value, ...) SQL_VALUE(value) __VA_OPT__(, SQL_VALUES_3(__VA_ARGS__))
#define SQL_VALUES_5(value, ...) SQL_VALUE(value) __VA_OPT__(, SQL_VALUES_4(__VA_ARGS__))
#define SQL_VALUES_6(value, ...) SQL_VALUE(value) __VA_OPT__(, SQL_VALUES_5(__VA_ARGS__))
#define SQL_VALUES_7(value, ...) SQL_VALUE(value) __VA_OPT__(, SQL_VALUES_6(__VA_ARGS__))
#define SQL_VALUES(...) (const SqlValue[]){__VA_OPT__(SQL_VALUES_7(__VA_ARGS__),) {}}
// clang-format on

/* Prepares `sql`, and binds up to seven values to its parameters, in order. The store keeps the statement for
 * the next call with the same `sql`, so one statement serves one loop at a time. */
#define SQL_QUERY(store, sql, ...) \
    sql_query(store, sql, SQL_VALUES(__VA_ARGS__), COUNT_OF((SQL_VALUES(__VA_ARGS__))) - 1)
[[nodiscard]] sqlite3_stmt *sql_query(Store *store, const char *sql, const SqlValue *values, size_t count);
/* Steps to the next row. Returns false after the last one. */
bool sql_next(Store *store, sqlite3_stmt *statement);
/* Runs a statement to its end. Returns the first column of its first row, or 0. */
int64_t sql_finish(Store *store, sqlite3_stmt *statement);
#define SQL_RUN(store, ...) sql_finish(store, SQL_QUERY(store, __VA_ARGS__))
/* Runs an INSERT. Returns the new row's id, or 0 where ON CONFLICT added none. RETURNING would say the same,
 * but makes a temporary table each time. */
int64_t sql_inserted(Store *store, sqlite3_stmt *statement);
#define SQL_INSERT(store, ...) sql_inserted(store, SQL_QUERY(store, __VA_ARGS__))
/* Closes `db`, with its statements. */
void sql_disconnect(Store *store);
/* Runs several statements that have no parameters. */
void sql_script(Store *store, const char *sql);

/* These read a column of the current row. NULL becomes nullptr or NAN. The text from sql_view() is valid
 * until the next row; sql_text() copies it. */
const char *sql_view(sqlite3_stmt *statement, int column);
char *sql_text(Arena *arena, sqlite3_stmt *statement, int column);
double sql_real(sqlite3_stmt *statement, int column);
/* These read an enum. A value that this release does not know is read as RUN_RUNNING, ORIGIN_IMPORTED or
 * HEADLINE_TIME. */
RunState sql_run_state(sqlite3_stmt *statement, int column);
RunOrigin sql_run_origin(sqlite3_stmt *statement, int column);
Headline sql_headline(sqlite3_stmt *statement, int column);
