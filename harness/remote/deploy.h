/* Putting a clsweep that runs there on another machine, with nothing but its shell. */
#pragma once

#include "remote/channel.h"

/* Equal for executables that hold the same suites, kernels and schema, whatever their architecture. */
char *deploy_fingerprint(Arena *arena);

/* Turns the shell at the other end into `clsweep agent`, working in clsweep's folder there. Fails with
 * EXIT_ENVIRONMENT, saying what to build, where no executable here will do. */
void deploy_agent(Channel *shell, Arena *arena, const char *host);
