/* The state of the machine, and the git commit of the user's suites, where they can be read. */
#pragma once

#include "suite/targets.h"

/* Some of commit, os_kernel, governor, load and temperature; only `name` and `text` are filled in. */
Settings conditions_read(Arena *arena, Targets targets);
