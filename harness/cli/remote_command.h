/* Turns a `run` or `nightly` command line into a job for one remote host. remote_hosts.c calls this for each.
 */
#pragma once

#include <stdint.h>

#include "cli/command.h"

/* Fails with EXIT_USAGE for the mistakes that can be found without connecting to any host. */
void remote_command_check(Args *args);

/* Runs the command on the host at `address`, and returns its exit code. Files from --dump go to
 * `dump_folder`, which is nullptr without that option. Sets `run` to the local id of the run that was
 * finished, or to 0. This may change `args`. */
[[nodiscard]] int remote_command_run(Args *args, const char *address, const char *dump_folder, int64_t *run);
