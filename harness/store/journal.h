/* What the nightly and its commands note beside the results, and their questions about earlier runs. */
#pragma once

#include "query/history.h"

void journal_put_condition(Store *store, int64_t run, const char *name, const char *value);
/* In order of name; only `name` and `text` are filled in. */
Settings journal_conditions(Store *store, Arena *arena, int64_t run);

void journal_add_recheck(Store *store, int64_t run, const char *device_id, const Workload *workload);
/* A nullptr workload is the device itself. */
void journal_add_acceptance(Store *store, int64_t run, const char *device_id, const Workload *workload,
                            const char *reason);

typedef struct {
    const char *device, *reason;
    Workload workload; /* its names are nullptr for a whole device */
} Acceptance;

/* Those made on `run`; a device's stands for those of its series. */
Acceptance *journal_acceptances(Store *store, Arena *arena, int64_t run, size_t *count);

/* What differs between `run` and the series' run before it, such as "driver 550 -> 555". With a nullptr
 * workload, the device's run before it. */
Strings journal_differences(Store *store, Arena *arena, int64_t run, const char *device_id,
                            const Workload *workload);

/* The status of this configuration in the latest earlier run of the label that had it; else STATUS_COUNT. */
Status journal_earlier_status(Store *store, const Result *result);

typedef struct {
    int64_t run;
    const char *driver, *inputs, *outputs;
    uint64_t source; /* as history_source() gives it */
    bool is_accepted;
} PastOutputs;

/* The nights of the result's series that recorded outputs, the oldest first, up to and including its own. */
PastOutputs *journal_outputs(Store *store, Arena *arena, const Result *result, const Workload *workload,
                             size_t *count);

double journal_days_since(Store *store, int64_t run);

typedef struct {
    int64_t runs, samples;
} Pruned;

/* Drops the raw samples of runs that are older than `days` and not among the latest `kept_runs` of their
 * label and host, and gives the space back. Every summary stays. */
Pruned journal_prune(Store *store, double days, int64_t kept_runs, bool is_dry_run);
