/* The system's own files: /sys, /proc, /dev and its libraries. $CLSWEEP_SYSTEM_ROOT names a folder that
 * stands in for "/", so that tests can make up a board. */
#pragma once

#include "base/text.h"

const char *system_path(Arena *arena, const char *path);
/* The files that match, in order of name and as system_path gives them. */
Strings system_find(Arena *arena, const char *pattern);

/* These take a path that the two above gave. A file's first line, or nullptr; its first number, or NAN. */
const char *system_line(Arena *arena, const char *path);
double system_number(const char *path);
