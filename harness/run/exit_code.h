/* The exit code of a command that has measured a run. */
#pragma once

#include "base/fail.h"
#include "store/store.h"

/* Returns the most serious exit code that the stored run's statuses call for. If all of them are fine but a
 * target has no time at all, prints a note and returns a failure too. */
[[nodiscard]] ExitCode run_exit_code(Store *store, const RunRecord *run);
