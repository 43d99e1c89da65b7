/* Finds the two configurations that a suite may state only in part: its baseline and its trusted one. Each is
 * the first configuration that can run, with the stated values in place of its own. */
#pragma once

#include "run/sweep_state.h"

/* The configuration that gains are measured against. It need not be in the space. Fails with EXIT_USAGE where
 * the suite states none and `where` allows nothing. */
Settings baseline_config(Sweep *sweep, const Space *space);

/* The configuration with the values of `trust`, whose outputs are taken as right. */
Settings baseline_trusted_config(Sweep *sweep, const Space *space);
