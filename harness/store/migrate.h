/* Private to store/: bringing a database to the current format, with the scripts in store/schema/. */
#pragma once

#include "store/sql.h"

static constexpr int FORMAT_VERSION = 2;
static constexpr int APPLICATION_ID = 0x636C7377; /* "clsw" */

/* Returns the database's format, or 0 if it is empty. */
int64_t migrate_version(Store *store);
/* Applies the missing formats in one transaction, so a kill or a full disk leaves the file as it was. */
void migrate_in_place(Store *store);
/* Points the store at a migrated temporary copy, and leaves its file untouched. */
void migrate_temporary_copy(Store *store);
/* Copies all of `from` into the empty database `name` of the connection `to`. */
void migrate_copy_database(Store *from, sqlite3 *to, const char *name);
