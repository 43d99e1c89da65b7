/* Records what a problem was measured with: its source, its data and their size. */
#pragma once

#include "run/sweep_state.h"

/* Fills in the hashes, inputs, footprint and cache class of `sweep->problem`. `plan` is the baseline's, and
 * must be the suite's latest. */
void problem_inputs_describe(Sweep *sweep, const Plan *plan);

/* Fails with EXIT_USAGE where one of the problem's data files has changed since it was hashed. */
void problem_inputs_require_unchanged(const Sweep *sweep);
