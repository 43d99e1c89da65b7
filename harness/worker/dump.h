/* Saves a configuration's outputs as NumPy files. */
#pragma once

#include "worker/buffer_set.h"

/* Writes each output and inout to `prefix` + its name + ".npy". Vector lanes become the last axis, and
 * structs become records. */
void dump_outputs(const BufferSet *buffers, const char *prefix);
