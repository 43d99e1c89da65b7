/* Prints what a run found beyond its winners: their ties, how much each tuning axis matters, and the one
 * configuration that is best across a benchmark's devices and sizes. */
#pragma once

#include "store/store.h"
#include <stdio.h>

/* Unless `wants_all` is set, it prints nothing for a run of many benchmarks, and shows the axes of only a few
 * problems of each benchmark. */
void tuning_summary_print(FILE *out, Store *store, const RunRecord *run, bool wants_all);
