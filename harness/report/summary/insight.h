/* What a run says beyond its winners: their ties, how much each axis matters, and the one configuration that
 * is best across a benchmark's devices and sizes. */
#pragma once

#include <stdio.h>

#include "store/read.h"

/* Unless `is_asked_for`, it prints only for a run of a few benchmarks, and the axes of a few problems. */
void insight_print(FILE *out, Store *store, const RunRecord *run, bool is_asked_for);
