/* Resuming an interrupted run: which run to resume, and which of its results are still valid. */
#pragma once

#include "model/device.h"
#include "store/results.h"
#include "store/runs.h"

/* Returns the host's latest unfinished run, or nullptr. `label` and `selection` narrow the choice unless they
 * are nullptr. `selection` is a JSON object with the members that the run's selection must have. */
const RunRecord *resume_find_run(Store *store, Arena *arena, const char *host, const char *label,
                                 const char *selection);

/* Returns the name of a device that the run began to measure and that is not among `present`, or nullptr. */
const char *resume_missing_device(Store *store, Arena *arena, int64_t run, Devices present);

/* Deletes what the run measured on the device if its driver has changed since. Returns the highest worker
 * number that the run has used. */
int64_t resume_prepare_device(Store *store, int64_t run, const DeviceRecord *device);

/* Returns whether the stored problem is finished, and sets `rows` to its results that are still valid. If the
 * source or the data has changed since, or if an unfinished sweep cannot be continued, the stored results are
 * deleted. */
bool resume_prepare_problem(Store *store, Arena *arena, int64_t device, const ProblemRecord *problem,
                            Results *rows);
