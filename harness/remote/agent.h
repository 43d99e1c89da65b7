/* The far side of --on. It talks to errand.c over standard input and output:
 *
 *   home                                 agent
 *   job, host                            host, folder; then a delivery of what a broken link left
 *   devices SEL                          devices, as JSON
 *   clock, the user's files (mirror.h)
 *   a database of earlier runs
 *   word..., go                          runs `clsweep WORD...`
 *   nudges                               one byte, its exit code; then a delivery
 *
 * A delivery is any `dump` and `results` messages, each followed by a file, and `end`. The agent deletes its
 * database only once home has answered `kept`. */
#pragma once

#include "base/memory.h"

/* Within the job's folder. */
#define AGENT_DATABASE "results.db"
#define AGENT_DUMPS "dump"

/* Needs to be in clsweep's folder on this machine. */
void agent_serve(Arena *arena);
