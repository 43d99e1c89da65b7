/* Corrects the file names and line numbers in a compiler's log. */
#pragma once

#include "base/memory.h"

/* Some compilers, including NVIDIA's, ignore #line and count lines in the combined source that they were
 * given. Returns `log` with each such position replaced by the original file's name and line. */
const char *build_log_locate(Arena *arena, const char *log, const char *source);
