/* The user's files that a run reads: suite files, their sources, what those include, and data. Home works
 * them out itself, so that another machine can never ask for a file. */
#pragma once

#include "suite/targets.h"

/* From here until input_files_close, every file that is located for a suite is noted. */
void input_files_open(Arena *arena);
/* Goes through what the targets would measure on that device. Of a problem with thousands of configurations,
 * it takes a sample. */
void input_files_plan(Targets targets, const Device *device, Effort effort, Strings sets);
/* Adds the files and folders that were found. */
void input_files_close(Strings *paths);
