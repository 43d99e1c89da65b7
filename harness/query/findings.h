/* A run judged against its history: what `clsweep check` reports. */
#pragma once

#include "query/finding_list.h"

/* Returns the findings about `run`, the most serious first. They live in `arena`. */
Findings findings_of(Store *store, Arena *arena, const RunRecord *run);
