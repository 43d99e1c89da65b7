/* A dispute is a difference between outputs where nothing says which is right. It leaves the problem without
 * a winner. */
#pragma once

#include "run/sweep_state.h"

/* Needs `sweep->agreement.dispute`. Stores every candidate that ran as `disputed`, with a message that lists
 * the groups, how they differ, and the options that would settle it. */
void dispute_mark_candidates(Sweep *sweep);
