/* Reading and writing the results of a run: its devices, their problems, each problem's trials, and the
 * suites' answers. A function that writes a record sets the record's `id`. */
#pragma once

#include "store/store.h"

/* A field that is left 0 selects all results. */
typedef struct {
    int64_t run, device, problem; /* Record ids. */
    bool only_winners;
} ResultScope;

/* Returns results in order of their run's start, and then in the order of measuring. Rows of one run, device
 * or problem point to the same record. */
Results store_results(Store *store, Arena *arena, ResultScope scope);
/* Returns the id of the device's problem that has the suite, benchmark and size of `problem`, or 0. */
int64_t store_problem_id(Store *store, int64_t device, const ProblemRecord *problem);
/* Returns the answer that `suite` gave on a device of a run, or nullptr. */
const char *store_answer(Store *store, Arena *arena, int64_t device, const char *suite);

/* The trials of a problem that failed with one status. */
typedef struct {
    const char *status;
    const char *message; /* The message of the first such trial. */
    int64_t count;
} FailureKind;

typedef struct {
    FailureKind *items;
    size_t count;
} FailureKinds;

FailureKinds store_failure_kinds(Store *store, Arena *arena, int64_t problem);

/* These add a row, or replace the row with the same key. A device's key is its device_id; a problem's is its
 * suite, benchmark and size; a trial's is its config and local_size. */
void store_put_device(Store *store, int64_t run, DeviceRecord *device);
void store_put_problem(Store *store, int64_t device, ProblemRecord *problem);
void store_put_trial(Store *store, int64_t problem, TrialRecord *trial);
void store_put_answer(Store *store, int64_t device, const char *suite, const char *answer);
/* These only add. If a row with the same key exists, they leave it, set `id` to 0 and return false. */
[[nodiscard]] bool store_add_problem(Store *store, int64_t device, ProblemRecord *problem);
[[nodiscard]] bool store_add_trial(Store *store, int64_t problem, TrialRecord *trial);

/* Marks one of the problem's trials that have a figure as its winner: the fastest. With `keep_marked`, trials
 * that are already marked as winners come before all others. */
void store_mark_winner(Store *store, int64_t problem, bool keep_marked);

/* These delete the trials of one problem, or of all problems of a device, and mark those problems as
 * unfinished. */
void store_clear_problem(Store *store, int64_t problem);
void store_clear_device(Store *store, int64_t device);
