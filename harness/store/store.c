#include "store/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "base/interrupt.h"
#include "store/migrate.h"
#include "store/sql.h"

static constexpr int BUSY_TIMEOUT_S = 30;
static constexpr int TRIES_BEFORE_NOTE = 200;

static bool is_empty(Store *store) {
    return !SQL_RUN(store, "SELECT 1 FROM sqlite_master LIMIT 1") &&
           !SQL_RUN(store, "SELECT application_id NOT IN (0, ?) FROM pragma_application_id", APPLICATION_ID);
}

/* Returns whether to try again for a lock that another process holds. */
static int wait_for_lock(void *context, int tries) {
    Store *store = context;
    if (!tries)
        store->busy_since_s = host_now_s();
    if (tries == TRIES_BEFORE_NOTE)
        note("another program has locked %s; waiting up to %d s", store->path, BUSY_TIMEOUT_S);
    sqlite3_sleep(tries < 10 ? 1 : 10);
    return !interrupt_is_asked() && host_now_s() - store->busy_since_s < BUSY_TIMEOUT_S;
}

/* SQLite gives up at once, busy handler or not, when two processes change the journal mode together. */
static void use_write_ahead_log(Store *store) {
    static const char sql[] = "PRAGMA journal_mode = WAL";
    sqlite3_busy_handler(store->db, nullptr, nullptr);
    int tries = 0, code;
    while ((code = sqlite3_exec(store->db, sql, nullptr, nullptr, nullptr)) == SQLITE_BUSY &&
           wait_for_lock(store, tries++)) {
    }
    if (code != SQLITE_OK)
        sql_script(store, sql); /* This fails again, and reports why. */
    sqlite3_busy_handler(store->db, wait_for_lock, store);
}

/* Closing the database first removes the log that opening it created. */
[[noreturn]] static void close_and_fail(Store *store, const char *reason) {
    static Arena arena;
    const char *message = arena_format(&arena, "%s %s", store->path, reason);
    store_close(store);
    fail(EXIT_USAGE, "%s", message);
}

/* SQLite notices whole pages that are missing, but pads a truncated last page with zeros, so the size is
 * checked here. */
static void check_format(Store *store, int64_t size_bytes) {
    if (SQL_RUN(store, "PRAGMA application_id") != APPLICATION_ID)
        close_and_fail(store,
                       is_empty(store)
                           ? "is empty, and not a clsweep database yet. 'clsweep run' makes one."
                           : "is not a clsweep database. It was left as it is; name another with --db.");
    int64_t version = migrate_version(store);
    if (version > FORMAT_VERSION)
        close_and_fail(
            store,
            arena_format(
                &store->arena,
                "has format %lld, from a newer clsweep; this one reads up to format %d. Upgrade clsweep.",
                (long long)version, FORMAT_VERSION));
    if (size_bytes % SQL_RUN(store, "PRAGMA page_size"))
        close_and_fail(store, "is cut short. It was left as it is; name another with --db.");
}

static void open_connection(Store *store, StoreAccess mode) {
    Arena *arena = &store->arena;
    const char *path = store->path;
    if (mode == STORE_READ && access(path, F_OK) != 0)
        fail(EXIT_USAGE, "%s: %s. 'clsweep run' makes a database; --db names another.", path,
             strerror(errno));
    if (mode == STORE_WRITE && !file_make_folder(path_folder(arena, path)))
        fail(EXIT_ENVIRONMENT, "cannot make the folder of %s: %s", path, strerror(errno));
    if (mode == STORE_WRITE && sql_is_read_only(arena, path))
        fail(EXIT_ENVIRONMENT, "%s or its folder is not writable; name another database with --db", path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI |
                (mode == STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
    const char *uri = sql_uri(arena, path);
    store->is_unlocked = sql_uri_is_unlocked(uri);
    int code = sqlite3_open_v2(uri, &store->db, flags, nullptr);
    if (code != SQLITE_OK)
        fail(EXIT_ENVIRONMENT, "cannot open %s: %s", path,
             code == SQLITE_CANTOPEN ? strerror(sqlite3_system_errno(store->db)) : sqlite3_errstr(code));
    sqlite3_busy_handler(store->db, wait_for_lock, store);
}

Store *store_open(const char *path, StoreAccess access) {
    Store *store = memory_zeroed(1, sizeof *store);
    store->path = arena_text(&store->arena, path);
    /* The size is not checked if there is a log, which may hold pages that a full disk kept out of the file.
     */
    int64_t size_bytes =
        stat(path, &store->file) == 0 && !sql_has_log(&store->arena, path) ? store->file.st_size : 0;
    open_connection(store, access);
    /* SQLite treats a file of one byte as empty, and would overwrite it. */
    if (access == STORE_WRITE && size_bytes != 1 && is_empty(store)) {
        use_write_ahead_log(store);
        migrate_in_place(store);
    }
    check_format(store, size_bytes);
    if (migrate_version(store) < FORMAT_VERSION)
        (access == STORE_WRITE ? migrate_in_place : migrate_temporary_copy)(store);
    sql_script(store, "PRAGMA foreign_keys = ON");
    return store;
}

void store_close(Store *store) {
    sql_disconnect(store);
    arena_free(&store->arena);
    free(store);
}

void store_map_file(Store *store) {
    sql_script(store, "PRAGMA mmap_size = 2000000000");
}
