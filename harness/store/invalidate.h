/* Faults of one result that take the time away from other results of its run. */
#pragma once

#include "store/store.h"

/* Takes the time from every trial of the run whose program has raced. A problem that so loses its winner, and
 * still has a time, is unfinished again. Returns whether any program has raced. */
bool invalidate_races(Store *store, int64_t run);
/* Takes the time from every trial of the run whose problem has a `disputed` one. */
void invalidate_disputes(Store *store, int64_t run);
