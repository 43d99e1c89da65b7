/* What only the whole of a run shows about one of its results. */
#pragma once

#include "run/run.h"

/* Stores a doubt with each result that is above the roofline, or whose program is wrong in another problem.
 */
void review_add_doubts(Store *store, int64_t run);

/* What a stored run's statuses call for. */
ExitCode review_exit_code(Store *store, const RunRecord *run);
