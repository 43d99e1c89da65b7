#include "store/migrate.h"

#include "base/embedded.h"
#include "base/text.h"
#include "store/transaction.h"

int64_t migrate_version(Store *store) {
    return SQL_RUN(
        store, "SELECT user_version FROM pragma_user_version, pragma_application_id WHERE application_id = ?",
        APPLICATION_ID);
}

void migrate_in_place(Store *store) {
    store_begin(store);
    /* The version is read under the lock, because another process may have migrated the file meanwhile. */
    for (int64_t version = migrate_version(store) + 1; version <= FORMAT_VERSION; version++) {
        const char *folder =
            arena_format(&store->arena, "harness/store/schema/format-%lld/", (long long)version);
        for (const Embedded *file = embedded_files; file->path; file++)
            if (text_starts_with(file->path, folder))
                sql_script(store, file->bytes);
        sql_script(store,
                   arena_format(&store->arena, "PRAGMA application_id = %d; PRAGMA user_version = %lld",
                                APPLICATION_ID, (long long)version));
    }
    store_commit(store);
}

void migrate_copy_database(Store *from, sqlite3 *to, const char *name) {
    sqlite3_backup *backup = sqlite3_backup_init(to, name, from->db, "main");
    int code = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to);
    sqlite3_backup_finish(backup);
    if (code != SQLITE_DONE)
        fail(code == SQLITE_CORRUPT ? EXIT_USAGE : EXIT_ENVIRONMENT,
             "%s has an older format and is read through a temporary copy, which could not be made: %s",
             from->path, sqlite3_errstr(code));
}

void migrate_temporary_copy(Store *store) {
    sqlite3 *copy;
    if (sqlite3_open("", &copy) != SQLITE_OK)
        fail(EXIT_ENVIRONMENT, "out of memory");
    migrate_copy_database(store, copy, "main");
    sql_disconnect(store);
    store->db = copy;
    store->is_copy = true;
    migrate_in_place(store);
}
