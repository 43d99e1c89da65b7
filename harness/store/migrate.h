/* For the files of store/ alone: bringing a database to the current format. */
#pragma once

#include "store/sql.h"

enum { FORMAT_VERSION = 2, APPLICATION_ID = 0x636C7377 /* "clsw" */ };

/* 0 for an empty database. */
int64_t migrate_version(Store *store);
/* Applies the missing formats in one transaction, so a kill or a full disk leaves the file as it was. */
void migrate_in_place(Store *store);
/* Points the store at a migrated temporary copy, and leaves its file untouched. */
void migrate_a_copy(Store *store);
/* Copies all of `from` into the empty database `name` of the connection `to`. */
void migrate_copy(Store *from, sqlite3 *to, const char *name);
