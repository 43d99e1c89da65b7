/* Turns the options that `run`, `nightly` and `compare` share into a RunSpec, and finds the run that --resume
 * continues. */
#pragma once

#include "cli/command.h"
#include "run/spec.h"

extern const Option run_options[];

/* Reads the suites that the operands name, finds the devices and opens the database, and fails if any of that
 * cannot be done. The caller closes the store. With --resume, `args` inherits from the resumed run. */
[[nodiscard]] RunSpec run_options_read(Args *args);

/* Adds a stored run's options, each "--name=value", in front of those given now, so that the latter win. */
void run_options_prepend(Args *args, Strings options);
/* Returns the name in "--name=value" or "--name". */
const char *run_options_name(Arena *arena, const char *option);

/* Returns a JSON object with the members that a run's selection must have for --resume to continue it. */
const char *run_options_resume_filter(Args *args);
/* Takes the options and operands that were not given now from `run`, which is being resumed. */
void run_options_inherit(Args *args, Store *store, const RunRecord *run);
