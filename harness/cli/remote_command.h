/* For away.c alone: what a command line means for one other machine. */
#pragma once

#include <stdint.h>

#include "cli/command.h"

/* Refuses what can be seen to be wrong before any host is troubled. */
void remote_command_check(Args *args);

/* Runs the command there, and may change `args`. Returns its exit code, and sets `run` to the id at home of
 * the run that it finished. */
int remote_command_run(Args *args, const char *address, const char *subfolder, int64_t *run);
