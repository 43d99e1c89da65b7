/* Adding to the database. Each call that takes a record sets its `id`. */
#pragma once

#include "store/store.h"

void store_add_run(Store *store, RunRecord *run);
void store_set_run_state(Store *store, int64_t run, RunState state);

/* These three replace the row of the same device_id; suite, benchmark and size; or config and local_size. */
void store_put_device(Store *store, int64_t run, DeviceRecord *device);
void store_put_problem(Store *store, int64_t device, ProblemRecord *problem);
void store_put_trial(Store *store, int64_t problem, TrialRecord *trial);
/* These two leave such a row as it is, and return false with no `id`. */
bool store_add_problem(Store *store, int64_t device, ProblemRecord *problem);
bool store_add_trial(Store *store, int64_t problem, TrialRecord *trial);

typedef struct {
    int64_t worker;    /* tells the processes of one run apart */
    const char *phase; /* search or confirm */
    int64_t batch;     /* launches behind each time */
    const double *times_ns;
    size_t count;
} SampleSet;

void store_add_samples(Store *store, int64_t trial, const SampleSet *samples);
void store_put_answer(Store *store, int64_t device, const char *suite, const char *answer);
