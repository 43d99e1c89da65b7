/* The options that `run` and `nightly` share. */
#pragma once

#include "cli/command.h"
#include "run/run.h"

extern const Option run_options[];

/* Reads the suites that the operands name, finds the devices and opens the database, failing where one cannot
 * be had. With --resume and no operands, `args` becomes those of the run that is resumed. */
RunSpec run_options_read(Args *args);

/* Adds a stored run's options, each "--name=value", before those given now, which thereby win. */
void run_options_put_first(Args *args, Strings options);

/* The "name" of such an option. */
const char *run_options_name(Arena *arena, const char *option);

/* The fields of its selection that a run must have for --resume to take it, as a JSON object. */
const char *run_options_wanted(Args *args);
/* What is not given comes from the run that is resumed. */
void run_options_inherit(Args *args, Store *store, const RunRecord *run);
