/* Reads the conditions of a nightly run: the state of the machine, and the git commit of the user's suites.
 */
#pragma once

#include "suite/targets.h"

/* Returns those of commit, os_kernel, governor, load and temperature that can be read. Only `name` and `text`
 * are filled in. */
Settings conditions_read(Arena *arena, Targets targets);
