/* The raw launch times behind each trial's figure. */
#pragma once

#include "store/store.h"

/* The times that one worker process took of one trial in one phase. */
typedef struct {
    int64_t worker;    /* The number of the process within its run. */
    const char *phase; /* "search" or "confirm". */
    int64_t batch;     /* The number of launches behind each time. */
    const double *times_ns;
    size_t count;
} SampleSet;

typedef struct {
    SampleSet *items;
    size_t count;
} SampleSets;

/* Returns a trial's samples in the order in which they were taken. No set is empty. */
SampleSets store_sample_sets(Store *store, Arena *arena, int64_t trial);
/* Returns the highest worker number among the samples of a run, or 0. */
int64_t store_last_worker(Store *store, int64_t run);

void store_add_samples(Store *store, int64_t trial, const SampleSet *samples);
/* Copies the samples of a trial in another store, as those of one more worker. */
void store_copy_samples(Store *from, int64_t from_trial, Store *to, int64_t to_trial);
/* Moves all samples that a trial has so far to the search phase, so that later ones alone confirm it. */
void store_move_samples_to_search(Store *store, int64_t trial);

/* How many samples were pruned, and from how many runs. */
typedef struct {
    int64_t runs, samples;
} PruneCounts;

/* Deletes the samples of runs that are at least `days` old and are not among the latest `kept_runs` of their
 * label and host, and shrinks the file. The trials keep their figures. */
PruneCounts store_prune_samples(Store *store, double days, int64_t kept_runs, bool is_dry_run);
