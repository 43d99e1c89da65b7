/* Which of a trial's stored samples stand behind its figure. */
#pragma once

#include "stats/time_ratio.h"
#include "store/store.h"

/* Returns the times that confirmed the trial, else those of the search, in ascending order. */
Times trial_times_sorted(Store *store, Arena *arena, int64_t trial);

/* Returns the median time of each worker that confirmed the trial, in order of worker. */
Times trial_times_by_worker(Store *store, Arena *arena, int64_t trial);
