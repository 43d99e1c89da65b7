/* For the files of store/ alone: statements, and reading their columns. Any SQLite error ends the process. */
#pragma once

#include <sqlite3.h>
#include <sys/stat.h>

#include "store/store.h"

struct Store {
    sqlite3 *db;
    const char *path;
    struct stat file; /* as it was when opened */
    bool is_unlocked; /* read without locks: see store_uri() */
    bool is_copy;     /* `db` is a migrated copy of a file of an older format */
    double busy_since_s;
    int depth; /* of nested store_begin calls */
    Arena arena;
    struct Prepared {
        const char *sql;
        sqlite3_stmt *statement;
    } *prepared;
    size_t prepared_count;
};

/* The name by which SQLite is to open the file, as a URI. */
const char *store_uri(Arena *arena, const char *path);
/* Fails where the owner of a file that is read without locks has changed it: SQLite does not notice. */
void store_require_unchanged(const Store *store);

/* Binds one value for each letter of `types`: `t` text (nullptr is NULL), `i` int64_t, `b` bool or int,
 * `d` double (NAN is NULL). The store keeps the statement for the next call with the same `sql`, so
 * one statement serves one loop at a time. */
sqlite3_stmt *sql_query(Store *store, const char *sql, const char *types, ...);
/* False after the last row. */
bool sql_next(Store *store, sqlite3_stmt *statement);
/* Runs a statement to its end. Returns the first column of its first row, or 0. */
int64_t sql_finish(Store *store, sqlite3_stmt *statement);
#define SQL_RUN(store, ...) sql_finish(store, sql_query(store, __VA_ARGS__))
/* Runs an INSERT. Returns the new row's id, or 0 where ON CONFLICT added none. RETURNING would say the same,
 * but makes a temporary table each time. */
int64_t sql_inserted(Store *store, sqlite3_stmt *statement);
#define SQL_INSERT(store, ...) sql_inserted(store, sql_query(store, __VA_ARGS__))
/* Closes `db`, with its statements. */
void sql_disconnect(Store *store);
/* Several statements, with no values. */
void sql_script(Store *store, const char *sql);

/* NULL becomes nullptr, and NAN. A view lasts until the next row. */
const char *sql_view(sqlite3_stmt *statement, int column);
char *sql_text(Arena *arena, sqlite3_stmt *statement, int column);
double sql_real(sqlite3_stmt *statement, int column);
