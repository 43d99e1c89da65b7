/* Finds the user's files that a run reads: suite files, their kernel sources, the headers that those include,
 * and data files. The local host works this out itself, so that a remote host can never ask for a file. */
#pragma once

#include "suite/targets.h"

/* Starts recording each file that is located for a suite. */
void input_files_begin(Arena *arena);
/* Plans what the targets would measure on the device, which locates their files. For a problem with thousands
 * of configurations, only a random sample is planned. */
void input_files_plan(Targets targets, const Device *device, Effort effort, Strings sets);
/* Stops recording, and appends the recorded files and folders that exist to `paths`. */
void input_files_end(Strings *paths);
