/* Merging another database into this one. A merge can be repeated, and several merges give the same outcome
 * in any order. */
#pragma once

#include "store/store.h"

typedef struct {
    Ids runs;               /* The id here of each run of the other database, oldest first. */
    size_t added, advanced; /* The runs that are new here, and the known runs that had progressed there. */
} MergeOutcome;

/* Copies every table of the database at `path` in one transaction. It never writes to that database, which
 * may be in use. If both databases hold a run, each problem keeps the copy that has progressed further. Must
 * not be called between store_begin() and store_commit(). */
MergeOutcome store_merge(Store *store, Arena *arena, const char *path);

/* Like store_merge(), but copies only `runs`, which `store` must not hold yet. */
void store_extract(Store *store, Arena *arena, const char *path, Ids runs, bool with_samples);
