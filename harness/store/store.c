#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/files.h"
#include "store/sql.h"

enum {
    APPLICATION_ID = 0x636C7377, /* "clsw" */
    FORMAT_VERSION = 1,
    BUSY_TIMEOUT_MS = 30000,
};

static bool is_empty(Store *store) {
    return SQL_RUN(store, "SELECT count(*) FROM sqlite_master", "") == 0;
}

/* SQLite gives up at once, busy timeout or not, when two processes change the journal mode together. */
static void use_write_ahead_log(Store *store) {
    for (int waited_ms = 0; waited_ms < BUSY_TIMEOUT_MS; waited_ms += sqlite3_sleep(10))
        if (sqlite3_exec(store->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) != SQLITE_BUSY)
            return;
}

static void create_schema(Store *store) {
    use_write_ahead_log(store);
    store_begin(store);
    if (is_empty(store)) { /* another process may have been first */
        for (const Embedded *file = embedded_files; file->path; file++)
            if (text_starts_with(file->path, "harness/store/schema/"))
                sql_script(store, file->bytes);
        sql_script(store, arena_format(&store->arena, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                                       APPLICATION_ID, FORMAT_VERSION));
    }
    store_commit(store);
}

static void check_format(Store *store) {
    if (SQL_RUN(store, "PRAGMA application_id", "") != APPLICATION_ID)
        fail(EXIT_USAGE, "%s is not a clsweep database. It was left as it is; name another with --db.",
             store->path);
    int64_t version = SQL_RUN(store, "PRAGMA user_version", "");
    if (version > FORMAT_VERSION)
        fail(EXIT_USAGE,
             "%s has format %lld, from a newer clsweep; this one reads up to format %d. Upgrade clsweep.",
             store->path, (long long)version, FORMAT_VERSION);
}

static void connect(Store *store, StoreAccess mode) {
    const char *path = store->path;
    if (mode == STORE_READ && access(path, F_OK) != 0)
        fail(EXIT_USAGE, "%s: %s. 'clsweep run' makes a database; --db names another.", path,
             strerror(errno));
    if (mode == STORE_WRITE && !file_make_folder(path_folder(&store->arena, path)))
        fail(EXIT_ENVIRONMENT, "cannot make the folder of %s: %s", path, strerror(errno));
    /* SQLite would read a name that starts with "file:" as a URI. */
    const char *name = text_starts_with(path, "file:") ? arena_format(&store->arena, "./%s", path) : path;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (mode == STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(name, &store->db, flags, NULL) != SQLITE_OK)
        fail(EXIT_ENVIRONMENT, "cannot open %s: %s", path, strerror(sqlite3_system_errno(store->db)));
    if (mode == STORE_WRITE && sqlite3_db_readonly(store->db, "main"))
        fail(EXIT_ENVIRONMENT, "%s is not writable; name another database with --db", path);
    sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS);
}

Store *store_open(const char *path, StoreAccess access) {
    Store *store = memory_zeroed(1, sizeof *store);
    store->path = arena_text(&store->arena, path);
    connect(store, access);
    if (access == STORE_WRITE && is_empty(store))
        create_schema(store);
    check_format(store);
    sql_script(store, "PRAGMA foreign_keys = ON");
    return store;
}

void store_close(Store *store) {
    for (size_t i = 0; i < store->prepared_count; i++)
        sqlite3_finalize(store->prepared[i].statement);
    sqlite3_close(store->db);
    arena_free(&store->arena);
    free(store);
}

void store_begin(Store *store) {
    if (store->depth++ == 0)
        sql_script(store, "BEGIN IMMEDIATE");
}

void store_commit(Store *store) {
    if (--store->depth == 0)
        sql_script(store, "COMMIT");
}
