/* Where the files that a user's suite names are found. */
#pragma once

#include "base/memory.h"

/* On the far side of --on, the folder under which the user's files lie, each at its absolute path. */
#define LOCATE_ROOT_VARIABLE "CLSWEEP_FILE_ROOT"

/* The path of `name`, which a suite in `folder` gives. */
char *locate_file(Arena *arena, const char *folder, const char *name);

/* `watcher` sees each path that is located, whether or not a file is there. nullptr removes it. */
void locate_watch(void (*watcher)(void *context, const char *path), void *context);
