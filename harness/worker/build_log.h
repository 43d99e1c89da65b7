/* Compilers' logs. */
#pragma once

#include "base/memory.h"

/* Some compilers, NVIDIA's among them, ignore #line and count lines in the whole text that they were given.
 * This gives such a log the files' own names and lines. */
const char *build_log_locate(Arena *arena, const char *log, const char *source);
