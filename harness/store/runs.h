/* Choosing runs. Every command that names or lists runs does it through a RunFilter. */
#pragma once

#include "store/store.h"

typedef struct {
    int64_t *items;
    size_t count;
} Ids;

/* A field left 0 selects all. */
typedef struct {
    const char *id; /* an id or a UUID, as typed */
    const char *host, *label;
    enum : uint8_t { RUNS_ANY, RUNS_COMPLETE, RUNS_UNFINISHED } state;
    bool only_measured;
    const char *selection; /* a JSON object, with the members that a run's selection must have */
    int64_t after, except; /* ids */
} RunFilter;

/* Oldest first. */
Ids store_runs(Store *store, Arena *arena, RunFilter filter);
/* The id of the last of those; 0 where there is none. */
int64_t store_latest_run(Store *store, RunFilter filter);
/* The run that stands for a label: its latest complete run, else its latest; 0 where it has none. */
int64_t store_run_of_label(Store *store, const char *label);
/* The run that a user means by `name`, which is an id, a UUID or a label; 0 where there is none. */
int64_t store_run_named(Store *store, const char *name);

const RunRecord *store_read_run(Store *store, Arena *arena, int64_t id);
/* Reads the run named, or the latest where `name` is nullptr. Fails with EXIT_USAGE where there is none. */
const RunRecord *store_find_run(Store *store, Arena *arena, const char *name);
