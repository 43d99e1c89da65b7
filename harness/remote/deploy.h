/* Copies a suitable clsweep executable to a remote host and starts it, using only that host's shell. */
#pragma once

#include "remote/channel.h"

/* Returns a hash that is equal for executables with the same version, protocol, suites, kernels and schema,
 * whatever their architecture. */
char *deploy_fingerprint(Arena *arena);

/* Replaces the shell at the other end with `clsweep agent`, running in clsweep's state folder there. If no
 * local executable runs on that host, this fails with EXIT_ENVIRONMENT and says what to build. */
void deploy_agent(Channel *shell, Arena *arena, const char *host);
