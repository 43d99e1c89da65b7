/* Independent measurements of one result: by other workers of its run, and by like runs. */
#pragma once

#include "stats/time_ratio.h"
#include "store/store.h"

/* The median of each worker that confirmed the trial, in the order of the workers. */
Times repeats_by_worker(Store *store, Arena *arena, int64_t trial);

/* The winners of up to 30 runs, the latest first, from that of `result` back, with the same label, device,
 * driver and source. The run `except` is left out, unless it is the result's own. */
Times repeats_by_run(Store *store, Arena *arena, const Result *result, int64_t except);

/* Adds the samples of a trial in another store, as those of one more worker. */
void repeats_copy_worker(Store *from, int64_t from_trial, Store *to, int64_t to_trial);
/* Counts the samples that a trial has so far as part of the search. */
void repeats_put_aside(Store *store, int64_t trial);
