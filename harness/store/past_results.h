/* Looking up what other runs measured on the same device. */
#pragma once

#include "stats/time_ratio.h"
#include "store/catalog.h"

/* One run's point in a series. */
typedef struct {
    int64_t run;
    double time_s; /* The run's start, in seconds since 1970. */
    const char *run_uuid, *started_at, *driver;
    ProblemRecord problem; /* Only the source hash and the fields that rate_of() reads are filled in. */
    TrialRecord winner;    /* Only its figures are filled in. They are NAN if the run had no winner. */
} PastResult;

typedef struct {
    const char *label, *size;
    const char *metric; /* For the caller to set: the metric to read from its results. */
    PastResult *items;  /* Oldest first. */
    size_t count;
} PastSeries;

/* Returns one series of the device and benchmark of `latest`: the one whose label and size are the most
 * common in recent runs. `label` and `size` narrow the choice unless they are nullptr. */
PastSeries store_past_series(Store *store, Arena *arena, const Result *latest, const char *label,
                             const char *size);

/* Returns the winners, with only their median and metrics, of up to 30 runs with the same label, host,
 * device, driver and source as `result`, from its own run backwards. The run `except` is left out, but the
 * result's own problem never is.
 */
Results store_similar_winners(Store *store, Arena *arena, const Result *result, int64_t except);

/* Returns what differs between `run` and the previous run of a series, such as "driver 550 -> 555". With a
 * nullptr workload, `run` is compared with the device's previous run. */
Strings store_changes_since_previous_run(Store *store, Arena *arena, int64_t run, const char *device_id,
                                         const Workload *workload);

/* Returns the status of the result's configuration in the latest earlier run of its label and host that tried
 * it, or STATUS_COUNT if none did. */
Status store_previous_status(Store *store, const Result *result);

/* What one run of a series computed. */
typedef struct {
    int64_t run;
    const char *driver, *inputs, *outputs, *source_hash, *data_hash;
    bool is_accepted;
} PastOutputs;

/* Returns the runs of the result's series that recorded outputs, oldest first, up to and including its own.
 */
PastOutputs *store_past_outputs(Store *store, Arena *arena, const Result *result, size_t *count);

/* Returns the best rate that the result's device reached in `name`: in the result's own run, else in the
 * device's latest run that measured it, else NAN. If `name` is a suite, the rate is bytes per ns at sizes
 * that exceed the cache. If it is SUITE/BENCHMARK, the rate is operations per ns. */
double store_peak_rate(Store *store, const Result *result, const char *name);
