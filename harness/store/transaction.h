/* Transactions for writing, and snapshots for reading. */
#pragma once

typedef struct Store Store;

/* What is written between these two is stored completely or not at all. Transactions may be nested. */
void store_begin(Store *store);
void store_commit(Store *store);

/* Between these two, every read sees the database as it was at the first read, whatever other processes
 * write, and no query takes a lock of its own. Snapshots may be nested, and may lie inside a transaction.
 * store_close() ends a snapshot too. */
void store_begin_snapshot(Store *store);
void store_end_snapshot(Store *store);
