/* Going on with a run that was cut short. */
#pragma once

#include "model/device.h"
#include "store/read.h"

/* Marks a run as interrupted, while the process exits: this never fails, and drops an open transaction. */
void store_abandon_run(Store *store, int64_t run);

/* This host's latest unfinished run, or nullptr. `label` and `selection` narrow it, unless they are nullptr;
 * the latter is a JSON object with those fields of a run's selection that must be equal. */
const RunRecord *store_unfinished_run(Store *store, Arena *arena, const char *host, const char *label,
                                      const char *selection);

/* The name of a device that the run began to measure and that is not among `present`, or nullptr. */
const char *store_missing_device(Store *store, Arena *arena, int64_t run, Devices present);

/* How many problems of the run are unfinished. */
int64_t store_count_unfinished(Store *store, int64_t run);
/* Marks a run as complete. A problem that is still unfinished has left the suite since, and is dropped. */
void store_complete_run(Store *store, int64_t run);

/* Drops what the run measured on the device under another driver. Returns a number that no worker of the run
 * has passed yet. */
int64_t store_resume_device(Store *store, int64_t run, const DeviceRecord *device);

/* Returns whether the problem is finished. Otherwise gives the rows that still stand: none where the source
 * or the data has changed since, or where configurations disagreed. */
bool store_resume_problem(Store *store, Arena *arena, int64_t device, const ProblemRecord *problem,
                          Results *rows);

/* The texts of a JSON array at `path`, such as "$.targets". */
Strings store_strings(Store *store, Arena *arena, const char *json, const char *path);
