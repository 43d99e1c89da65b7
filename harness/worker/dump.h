/* Outputs saved for a look in NumPy. */
#pragma once

#include "worker/stage.h"

/* Writes PREFIX + name + ".npy" for each output and inout: vectors as a last axis, structs as records. */
void dump_outputs(const Stage *stage, const char *prefix);
