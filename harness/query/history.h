/* A label's runs on one host, replayed through the regression rule. A verdict is never stored: it follows
 * from the results and the acceptances alone. Everything returned lives in the arena given. */
#pragma once

#include "stats/device_detector.h"
#include "store/store.h"

typedef struct {
    int64_t id;
    const char *suite, *benchmark, *size;
} Workload;

/* A configuration, as in TrialRecord. */
typedef struct {
    const char *config, *local_size;
} ConfigKey;

bool config_key_equal(ConfigKey left, ConfigKey right);

#define HISTORY_NIGHTLY_LABEL "nightly"

/* A run is a night, numbered from 0. NEVER stands for none. */
enum { NEVER = -1 };

typedef enum { EXCUSED_NOTHING, EXCUSED_ABSENCE, EXCUSED_FAILURE } Excuse;

typedef struct {
    const Workload *workload;
    int seen_night, timed_night,
        pinned_night; /* the latest with a result, a time, a time of the pinned one */
    int swept_night;
    /* `pinned` is the first winner. It gives way only to a faster one while it is no slower itself, or when
     * it is accepted or no longer measured. `winner` is the latest. */
    ConfigKey pinned, winner;
    uint64_t source, swept_source; /* history_source() of the latest time, and of the latest sweep */
    const char *swept_driver;
    Excuse excuse;
    /* Seen in a run that chose the same sizes as the last run; and the same targets as well. */
    bool had_same_sizes, had_same_targets;
    int first_night, edited_night;
    double winner_ns, pinned_ns; /* of the latest night */
} HistorySeries;

typedef struct {
    const char *device_id, *name, *driver, *type, *platform; /* as last seen */
    int seen_night;
    bool is_expected; /* it was in a run that chose its devices as the last run did */
    HistorySeries *series;
    size_t series_count;
    /* Of the winners' times, and of the pinned ones'. Series have the same numbers in all three. */
    DeviceDetector *best, *pinned;
    size_t *series_of; /* by a workload's id: the series' number + 1, or 0 */
} HistoryDevice;

typedef enum {
    CHANGE_SLOWER,
    CHANGE_FASTER,
    CHANGE_RETURNED, /* to the baseline */
    CHANGE_ACCEPTED,
    CHANGE_DRIVER,
    CHANGE_SOURCE, /* of edits on nights in a row, only the first */
} ChangeKind;

/* Something to mark on a chart. */
typedef struct {
    ChangeKind kind;
    const char *device_id;
    const Workload *workload; /* nullptr: the whole device */
    const RunRecord *run;
    double ratio; /* of times, where slower or faster; else NAN */
} Change;

/* slower, faster, returned, accepted, driver or source */
const char *change_kind_name(ChangeKind kind);

typedef struct {
    RunRecord *runs; /* by night; only id, started_at and origin are filled in */
    size_t run_count;
    HistoryDevice *devices;
    size_t device_count;
    Change *changes; /* in no order */
    size_t change_count;
    Workload *workloads; /* by id */
    size_t workload_count;
} History;

/* Up to and including `run`. Time grows with the number of winners; memory with the number of series. */
History *history_replay(Store *store, Arena *arena, const RunRecord *run);

/* These give nullptr where there is none. */
HistoryDevice *history_device(const History *history, const char *device_id);
HistorySeries *history_series(const HistoryDevice *device, const ProblemRecord *problem);

/* One number for a problem's two hashes; 0 where neither is known. */
uint64_t history_source(const char *source_hash, const char *data_hash);
