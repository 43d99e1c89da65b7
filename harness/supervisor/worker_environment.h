/* The environment that a worker starts in. */
#pragma once

#include "base/memory.h"

/* Returns this process's environment, with changes to the locale, the choice of driver, the drivers' caches
 * and PoCL's affinity. The list ends with nullptr. */
char **worker_environment_new(Arena *arena, const char *driver_file, bool only_builds);

/* Removes the temporary folders that those environments refer to. */
void worker_environment_clean_up(void);
