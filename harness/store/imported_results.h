/* Importing records that the database may already hold, so that a second import of a file changes nothing. A
 * function that takes a record sets the record's `id`. */
#pragma once

#include "store/store.h"

/* Adds the run, or advances the state of its imported copy. Returns false if nothing may be added to the run,
 * because it was measured into this database, or is complete here while `run` is not. */
[[nodiscard]] bool store_upsert_run(Store *store, RunRecord *run);
/* Adds the device, or gives the stored one the facts that it lacks. */
void store_upsert_device(Store *store, int64_t run, DeviceRecord *device);
/* Adds the problem and returns true if it is new. A finished problem replaces an unfinished one, whose trials
 * are deleted. */
bool store_upsert_problem(Store *store, int64_t device, ProblemRecord *problem);

typedef enum : uint8_t { TRIAL_ADDED, TRIAL_KNOWN, TRIAL_DIFFERS } UpsertOutcome;

/* Figures that differ by less than this fraction count as equal, because a spreadsheet may keep only six
 * digits. */
static constexpr double UPSERT_TOLERANCE = 1e-5;

/* Adds the trial if it is new. Otherwise tells whether the stored one has the same status and figure, and
 * leaves it unchanged. */
UpsertOutcome store_upsert_trial(Store *store, int64_t problem, TrialRecord *trial);

/* Returns whether the trial had no samples when this was first called for it since store_forget_awaited(). A
 * file may list a trial's samples in any order, and a second import must not add them again. */
bool store_awaits_samples(Store *store, int64_t trial);
void store_forget_awaited(Store *store);
