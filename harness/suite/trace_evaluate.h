/* Evaluates a trace, one term at a time over a block of indices, with Lua's own rules for each operation. */
#pragma once

#include "suite/trace.h"

/* Stores the values for the indices from `first` up to `end` in the array `bytes`. Returns false if Lua might
 * raise an error for one of them; the caller must then use Lua. */
[[nodiscard]] bool trace_evaluate(const Trace *trace, uint64_t first, uint64_t end, const Arg *arg,
                                  char *bytes);
