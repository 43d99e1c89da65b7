/* Joining another database into this one: repeatable, and with the same outcome in any order. */
#pragma once

#include "store/scan.h"

typedef struct {
    Ids runs;               /* the id here of each run of the other database, oldest first */
    size_t added, advanced; /* runs that are new here, and known runs that had gone further there */
} MergeOutcome;

/* Copies every table, whole or not at all, and never writes to `path`, which may be in use. Where both hold a
 * run, each problem keeps the copy that is further along. Not for use between store_begin() and
 * store_commit(). */
MergeOutcome store_merge(Store *store, Arena *arena, const char *path);

/* As store_merge, but only those runs of `path`, which `store` does not hold yet, and nothing of any other.
 */
void store_extract(Store *store, Arena *arena, const char *path, Ids runs, bool with_samples);
