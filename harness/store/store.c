#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/host.h"
#include "base/interrupt.h"
#include "store/migrate.h"
#include "store/sql.h"

static constexpr int BUSY_TIMEOUT_S = 30;
static constexpr int TRIES_BEFORE_NOTE = 200;

#define WITHOUT_LOCKS "?immutable=1"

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
        sql_script(store, sql); /* for its message */
    sqlite3_busy_handler(store->db, wait_for_lock, store);
}

/* Closing first takes away the log that looking at the file has made. */
[[noreturn]] static void refuse(Store *store, const char *reason) {
    static Arena arena;
    const char *message = arena_format(&arena, "%s %s", store->path, reason);
    store_close(store);
    fail(EXIT_USAGE, "%s", message);
}

/* SQLite itself sees whole pages that are missing, but fills a last one that is cut short with zeros. */
static void check_format(Store *store, int64_t size_bytes) {
    if (SQL_RUN(store, "PRAGMA application_id") != APPLICATION_ID)
        refuse(store, is_empty(store)
                          ? "is empty, and not a clsweep database yet. 'clsweep run' makes one."
                          : "is not a clsweep database. It was left as it is; name another with --db.");
    int64_t version = migrate_version(store);
    if (version > FORMAT_VERSION)
        refuse(store,
               arena_format(
                   &store->arena,
                   "has format %lld, from a newer clsweep; this one reads up to format %d. Upgrade clsweep.",
                   (long long)version, FORMAT_VERSION));
    if (size_bytes % SQL_RUN(store, "PRAGMA page_size"))
        refuse(store, "is cut short. It was left as it is; name another with --db.");
}

/* The log lies beside the file itself, not beside a link to it. */
static const char *real_path(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_text(arena, real) : path;
}

static bool has_log(Arena *arena, const char *path) {
    return access(arena_format(arena, "%s-wal", real_path(arena, path)), F_OK) == 0;
}

static bool is_protected(Arena *arena, const char *path) {
    return access(path, F_OK) == 0 &&
           (access(path, W_OK) != 0 || access(path_folder(arena, real_path(arena, path)), W_OK) != 0);
}

/* Even a reader makes a log beside the file. In a read-only folder it cannot; for a read-only file it cannot
 * remove the log again, and then shuts the owner out. With no log, nobody is writing, and none is needed. */
const char *store_uri(Arena *arena, const char *path) {
    Text uri = {};
    text_add(&uri, "file:");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_add(&uri, isalnum(*at) ? "%c" : "%%%02X", *at);
    text_add(&uri, "%s", is_protected(arena, path) && !has_log(arena, path) ? WITHOUT_LOCKS : "");
    return text_finish(&uri, arena);
}

static void connect(Store *store, StoreAccess mode) {
    Arena *arena = &store->arena;
    const char *path = store->path;
    if (mode == STORE_READ && access(path, F_OK) != 0)
        fail(EXIT_USAGE, "%s: %s. 'clsweep run' makes a database; --db names another.", path,
             strerror(errno));
    if (mode == STORE_WRITE && !file_make_folder(path_folder(arena, path)))
        fail(EXIT_ENVIRONMENT, "cannot make the folder of %s: %s", path, strerror(errno));
    if (mode == STORE_WRITE && is_protected(arena, path))
        fail(EXIT_ENVIRONMENT, "%s or its folder is not writable; name another database with --db", path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI |
                (mode == STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
    const char *uri = store_uri(arena, path);
    store->is_unlocked = text_ends_with(uri, WITHOUT_LOCKS);
    int code = sqlite3_open_v2(uri, &store->db, flags, nullptr);
    if (code != SQLITE_OK)
        fail(EXIT_ENVIRONMENT, "cannot open %s: %s", path,
             code == SQLITE_CANTOPEN ? strerror(sqlite3_system_errno(store->db)) : sqlite3_errstr(code));
    sqlite3_busy_handler(store->db, wait_for_lock, store);
}

Store *store_open(const char *path, StoreAccess access) {
    Store *store = memory_zeroed(1, sizeof *store);
    store->path = arena_text(&store->arena, path);
    /* A log may hold what a full disk kept from the file's end. */
    int64_t size_bytes =
        stat(path, &store->file) == 0 && !has_log(&store->arena, path) ? store->file.st_size : 0;
    connect(store, access);
    if (access == STORE_WRITE && size_bytes != 1 && is_empty(store)) { /* SQLite takes one byte for none */
        use_write_ahead_log(store);
        migrate_in_place(store);
    }
    check_format(store, size_bytes);
    if (migrate_version(store) < FORMAT_VERSION)
        (access == STORE_WRITE ? migrate_in_place : migrate_a_copy)(store);
    sql_script(store, "PRAGMA foreign_keys = ON");
    return store;
}

void store_require_unchanged(const Store *store) {
    struct stat now;
    const struct timespec *then = &store->file.st_mtim;
    if (store->is_unlocked && stat(store->path, &now) == 0 &&
        (now.st_size != store->file.st_size || now.st_mtim.tv_sec != then->tv_sec ||
         now.st_mtim.tv_nsec != then->tv_nsec))
        fail(EXIT_ENVIRONMENT,
             "%s was written to while it was being read, so what was read may be wrong; try again",
             store->path);
}

void store_close(Store *store) {
    sql_disconnect(store);
    arena_free(&store->arena);
    free(store);
}

void store_begin(Store *store) {
    if (store->depth++ == 0)
        sql_script(store, "BEGIN IMMEDIATE");
}

void store_commit(Store *store) {
    if (--store->depth)
        return;
    sql_script(store, "COMMIT");
    int has_moved = 0; /* with a write-ahead log, SQLite would go on writing to a file that has no name */
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    if (has_moved)
        fail(EXIT_ENVIRONMENT, "%s was deleted or moved while results were being added to it", store->path);
}
