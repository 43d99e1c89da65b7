/* The user's files that a run reads: suite files, their sources, what those include, and data. Home works
 * them out itself, so that another machine can never ask for a file. */
#pragma once

#include "campaign/targets.h"

/* From here until baggage_close, every file that is located for a suite is noted. */
void baggage_open(Arena *arena);
/* Goes through what the targets would measure on that device. Of a problem with thousands of configurations,
 * it takes a sample. */
void baggage_plan(Targets targets, const Device *device, Effort effort, Strings sets);
/* Adds the files and folders that were found. */
void baggage_close(Strings *paths);
