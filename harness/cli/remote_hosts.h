/* --on HOST: `run` and `nightly` on other machines. */
#pragma once

#include "cli/command.h"
#include "store/read.h"

/* Rows for a table of options. */
// clang-format off
#define REMOTE_OPTIONS \
    {"on", 0, "HOST[,HOST...]", "measure there, through ssh, and merge the results here; may be repeated"}, \
    {"send", 0, "FILE", "with --on, copy this file too, if clsweep cannot see that it is needed"}
// clang-format on

/* Reports a run that has come home. `subfolder` is nullptr for a lone host; of several, each has its own. */
typedef ExitCode RemoteReport(Args *args, Store *store, const RunRecord *run, const char *subfolder);

/* Runs the command on every host at once, merges the results, and reports each finished run. A host that
 * fails costs the others nothing. Returns the gravest exit code. */
ExitCode remote_hosts_measure(Args *args, RemoteReport *report);

/* `subfolder` within `folder`, or `folder` itself where that is nullptr. */
const char *remote_hosts_folder(Arena *arena, const char *folder, const char *subfolder);
