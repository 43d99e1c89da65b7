/* Going on with a run that was cut short. */
#pragma once

#include "store/read.h"

/* Marks a run as interrupted, while the process exits: this never fails, and drops an open transaction. */
void store_abandon_run(Store *store, int64_t run);

/* This host's latest unfinished run, or NULL. `label` and `selection` narrow it, unless they are NULL; of the
 * selection, the targets and the --set values count. */
const RunRecord *store_unfinished_run(Store *store, Arena *arena, const char *host, const char *label,
                                      const char *selection);

/* Drops what the run measured on the device under another driver. Returns a number that no worker of the run
 * has passed yet. */
int64_t store_resume_device(Store *store, int64_t run, const DeviceRecord *device);

/* Returns whether the problem is finished. Otherwise gives the rows that still stand: none where the source
 * or the data has changed since. */
bool store_resume_problem(Store *store, Arena *arena, int64_t device, const ProblemRecord *problem,
                          Results *rows);

/* Of a trial's metrics, those that `verify` reported rather than those that follow from its time. */
Settings store_measured_metrics(Store *store, Arena *arena, const char *metrics);

/* The texts of a JSON array at `path`, such as "$.targets". */
Strings store_strings(Store *store, Arena *arena, const char *json, const char *path);
