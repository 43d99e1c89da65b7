/* Sweeps one problem: measures its baseline, the configurations that the caller chose and those that the
 * search asks for, and then confirms the fastest. */
#pragma once

#include "run/sweep_state.h"

/* The caller sets the fields of `sweep` above `arena`, and zeroes the rest. Stores the results and the
 * winner, and frees everything that it allocated. */
void sweep_run(Sweep *sweep);
