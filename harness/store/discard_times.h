/* Discarding the times of a run that a fault in another of its trials makes untrustworthy. */
#pragma once

#include "store/store.h"

/* Discards the time of every trial of the run whose program showed a data race in any trial. A problem that
 * loses its winner this way, and still has another time, becomes unfinished again. Returns whether any
 * program showed a race. */
bool store_discard_raced_times(Store *store, int64_t run);
/* Discards the time of every trial of the run whose problem has a trial with the status `disputed`. */
void store_discard_disputed_times(Store *store, int64_t run);
