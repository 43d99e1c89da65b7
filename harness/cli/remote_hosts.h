/* The option --on HOST, which makes `run` and `nightly` measure on remote hosts. */
#pragma once

#include "cli/command.h"
#include "store/store.h"

/* The rows for a command's table of options. */
// clang-format off
#define REMOTE_OPTIONS \
    {"on", 0, "HOST[,HOST...]", "measure on these hosts through ssh, and merge the results; may be repeated"}, \
    {"send", 0, "FILE", "with --on, also copy this file, if clsweep does not detect that it is needed"}
// clang-format on

/* Reports a finished run after it has been merged. With several hosts each has its own `subfolder` for output
 * files; with one host that is nullptr. */
typedef ExitCode RemoteReport(Args *args, Store *store, const RunRecord *run, const char *subfolder);

/* Runs the command on all hosts at once, merges the results, and reports each finished run. A host that fails
 * does not affect the others. Returns the highest exit code. */
[[nodiscard]] ExitCode remote_hosts_measure(Args *args, RemoteReport *report);

/* Returns the path of `subfolder` in `folder`, or `folder` itself if `subfolder` is nullptr. */
const char *remote_hosts_folder(Arena *arena, const char *folder, const char *subfolder);
