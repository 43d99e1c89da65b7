/* Taking in records that the database may hold already. Each call that takes a record sets its `id`. */
#pragma once

#include "store/store.h"

/* Adds the run, or brings the state of an imported one forward. False where the run was measured into this
 * database, or is further along here than `run`: then nothing is to be added to it. */
bool store_upsert_run(Store *store, RunRecord *run);
void store_upsert_device(Store *store, int64_t run, DeviceRecord *device);
/* A finished sweep replaces an unfinished one, and drops its trials. True where the problem is new. */
bool store_upsert_problem(Store *store, int64_t device, ProblemRecord *problem);

typedef enum { TRIAL_ADDED, TRIAL_KNOWN, TRIAL_DIFFERS } UpsertOutcome;

/* Figures this close, as a share, are the same: a spreadsheet may keep only six digits. */
#define UPSERT_TOLERANCE 1e-5

/* Never changes a stored trial. */
UpsertOutcome store_upsert_trial(Store *store, int64_t problem, TrialRecord *trial);

/* Leaves one winner among the trials that have a figure: the fastest, or with `keep_marked` the fastest of
 * those already marked, if any is. */
void store_elect_winner(Store *store, int64_t problem, bool keep_marked);

/* Whether the trial had no samples when this was first asked of it, since store_forget_awaited(). Rows of
 * samples may come in any order, and a second import must not add them again. */
bool store_awaits_samples(Store *store, int64_t trial);
void store_forget_awaited(Store *store);
