#include "store/transaction.h"

#include "store/sql.h"

void store_begin(Store *store) {
    if (store->transaction_depth++ == 0)
        sql_script(store, "BEGIN IMMEDIATE");
}

void store_commit(Store *store) {
    if (--store->transaction_depth)
        return;
    sql_script(store, "COMMIT");
    /* With a write-ahead log, SQLite would go on writing to a file that has been deleted. */
    int has_moved = 0;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    if (has_moved)
        fail(EXIT_ENVIRONMENT, "%s was deleted or moved while results were being added to it", store->path);
}

void store_begin_snapshot(Store *store) {
    sql_script(store, "SAVEPOINT snapshot");
}

void store_end_snapshot(Store *store) {
    sql_script(store, "RELEASE snapshot");
    sql_require_unchanged(store);
}
