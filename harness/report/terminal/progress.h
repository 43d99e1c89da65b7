/* Shows a run's progress on standard error. A terminal gets a bar with the time left; anything else gets one
 * line for each benchmark. */
#pragma once

#include "run/spec.h"

/* For the `progress` of a RunSpec. They keep one global state, so only one run can use them at a time. */
extern const ProgressCallbacks progress_on_stderr;
