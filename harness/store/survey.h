/* What figures and tables ask of a database. Each query stays on an index, however long the history. */
#pragma once

#include "model/selector.h"
#include "store/read.h"

/* For a command that only reads: until the store is closed, it sees one state of the database, and its many
 * small queries take no lock each. */
void survey_begin(Store *store);

/* A device in one run. */
typedef struct {
    int64_t run, device; /* record ids */
    DeviceNames names;   /* its indices are nullptr unless they were asked for */
    const char *label;
    RunOrigin origin;
    bool is_by_clsweep; /* here or elsewhere, and not by another tool */
} DeviceRun;

typedef struct {
    DeviceRun *items;
    size_t count;
} DeviceRuns;

/* Those of complete runs first, and the newest first. */
DeviceRuns survey_device_runs(Store *store, Arena *arena, bool with_indices);

typedef struct {
    const char *suite, *benchmark, *size;
} WorkloadName;

typedef struct {
    WorkloadName *items; /* by id; `suite` is nullptr where an id is unused */
    size_t count;
} WorkloadNames;

WorkloadNames survey_workloads(Store *store, Arena *arena);

/* Calls `found` for each problem of a visit. */
void survey_problems(Store *store, const DeviceRun *device_run,
                     void (*found)(void *, int64_t problem, size_t workload), void *context);

typedef struct {
    double *times_ns; /* ascending */
    size_t count;
} LaunchTimes;

/* The samples behind a trial's figure: those that confirmed it, else those of the search. */
LaunchTimes survey_launch_times(Store *store, Arena *arena, int64_t trial);

typedef struct {
    int64_t run;
    double time_s; /* since 1970 */
    const char *run_uuid, *started_at, *driver;
    ProblemRecord problem; /* only the source hash, and what rate_of reads */
    TrialRecord winner;    /* only its times; NAN where the run had none */
} PastResult;

typedef struct {
    const char *label, *size;
    PastResult *items; /* the oldest first */
    size_t count;
} PastSeries;

/* One series of the device and benchmark of `latest`: the label and size that its recent runs have most
 * often. `label` and `size` narrow the choice, unless nullptr. */
PastSeries survey_series(Store *store, Arena *arena, const Result *latest, const char *label,
                         const char *size);

/* Configurations of a problem that failed in one way. */
typedef struct {
    const char *status, *message;
    int64_t count;
} FailureKind;

typedef struct {
    FailureKind *items;
    size_t count;
} FailureKinds;

FailureKinds survey_failures(Store *store, Arena *arena, int64_t problem);
