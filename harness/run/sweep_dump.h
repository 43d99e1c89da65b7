/* --dump: saves a configuration's outputs as .npy files. */
#pragma once

#include "run/sweep_state.h"

/* Saves the outputs of `winner` in the run's `dump_folder`. Where `winner` is nullptr, saves those of the
 * first candidate that failed its check, if any did. */
void sweep_dump_outputs(Sweep *sweep, Candidate *winner);
