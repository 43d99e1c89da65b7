/* Runs: finding them, adding them and changing their state. Every command that names or lists runs does so
 * through a RunFilter. */
#pragma once

#include "store/store.h"

/* A field that is left 0 selects all runs. */
typedef struct {
    const char *id; /* An id or a UUID, as the user typed it. */
    const char *host, *label;
    enum : uint8_t { RUNS_ANY, RUNS_COMPLETE, RUNS_UNFINISHED } state;
    bool only_measured;
    const char *selection; /* A JSON object with the members that a run's selection must have. */
    int64_t after, except; /* Run ids. */
} RunFilter;

/* Returns the matching runs, oldest first. */
Ids store_runs(Store *store, Arena *arena, RunFilter filter);
/* Returns the id of the latest matching run, or 0. */
int64_t store_latest_run(Store *store, RunFilter filter);
/* Returns the label's latest complete run, else its latest run, else 0. */
int64_t store_run_of_label(Store *store, const char *label);
/* Returns the run that a user means by `name`, which is an id, a UUID or a label, or 0 if there is none. */
int64_t store_run_named(Store *store, const char *name);

const RunRecord *store_read_run(Store *store, Arena *arena, int64_t id);
/* Reads the run named, or the latest where `name` is nullptr. Fails with EXIT_USAGE where there is none. */
const RunRecord *store_find_run(Store *store, Arena *arena, const char *name);
/* Returns the days that have passed since the run started. */
double store_run_age_days(Store *store, int64_t run);

/* Sets `run->id`. */
void store_add_run(Store *store, RunRecord *run);
void store_set_run_state(Store *store, int64_t run, RunState state);
/* Marks a run as interrupted while the process exits. It rolls back an open transaction, and never fails. */
void store_abandon_run(Store *store, int64_t run);
/* Marks a run as complete. A problem that is still unfinished was removed from its suite before the run was
 * resumed, and is deleted. */
void store_complete_run(Store *store, int64_t run);
/* Returns how many problems of the run are unfinished. */
int64_t store_count_unfinished(Store *store, int64_t run);
