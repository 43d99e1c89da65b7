/* Finds the files that a user's suite names. */
#pragma once

#include "base/memory.h"

/* On a remote host (--on), this variable names the folder that holds copies of the user's files, each under
 * its absolute path. */
#define LOCATE_ROOT_VARIABLE "CLSWEEP_FILE_ROOT"

/* Returns the path of the file that a suite in `folder` calls `name`. */
char *locate_file(Arena *arena, const char *folder, const char *name);

/* `watcher` sees each path that is located, whether or not a file is there. nullptr removes it. */
void locate_watch(void (*watcher)(void *context, const char *path), void *context);
