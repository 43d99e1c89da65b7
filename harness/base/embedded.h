/* Files built into the executable, by their path in the source tree, such as "suites/stream.lua". */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path;
    const char *bytes; /* followed by a NUL */
    size_t size_bytes;
} Embedded;

/* Sorted by path; ends with a nullptr path. */
extern const Embedded embedded_files[];

/* nullptr where there is no such file. */
const Embedded *embedded_find(const char *path);
