/* The system's own files: /sys, /proc, /dev and its libraries. $CLSWEEP_SYSTEM_ROOT names a folder that
 * stands in for "/", so that tests can simulate a board. */
#pragma once

#include "base/text.h"

const char *system_path(Arena *arena, const char *path);
/* The files that match, in order of name and as system_path gives them. */
Strings system_find(Arena *arena, const char *pattern);

/* The first line of a file that one of the two above named; nullptr where it cannot be read. */
const char *system_line(Arena *arena, const char *path);
/* The first number of such a file; NAN where there is none. */
double system_number(const char *path);
