/* The environment that a worker starts in. */
#pragma once

#include "base/memory.h"

/* This process's, but for the locale, the choice of driver, the drivers' caches and PoCL's affinity. Ends
 * with nullptr. */
char **spawn_environment(Arena *arena, const char *driver_file, bool only_builds);

/* Removes the folders that those environments name. */
void spawn_clean_up(void);
