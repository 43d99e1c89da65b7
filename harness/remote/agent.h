/* The agent: the clsweep process that --on starts on a remote host. It exchanges these messages with job.c,
 * on the local host, over its standard input and output:
 *
 *   the local host sends                    the agent answers
 *   job, host                               host, folder, and the outputs that a lost connection left behind
 *   devices SELECTION                       devices, as JSON
 *   clock, the user's files (file_sync.h)
 *   a database of earlier runs
 *   argument..., start                      nothing; it runs `clsweep ARGUMENT...`
 *   control bytes (channel.h)               the command's exit code as one byte, and its outputs
 *
 * The outputs are any number of `dump` and `results` messages, each followed by a file, and then `end`. The
 * agent deletes its database only after the local host has answered `stored`. */
#pragma once

#include "base/memory.h"

/* The names of the database and of the folder for --dump, inside the job's folder. */
#define AGENT_DATABASE "results.db"
#define AGENT_DUMPS "dump"

/* Serves one job. The current folder must be clsweep's state folder on this host. */
void agent_serve(Arena *arena);
