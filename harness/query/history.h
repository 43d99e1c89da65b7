/* The runs of one label and host, replayed through the regression rule. A verdict is never stored: it follows
 * from the results and the acceptances alone. Everything returned lives in the arena given. */
#pragma once

#include "stats/device_detector.h"
#include "store/catalog.h"

/* Identifies a configuration, as these fields do in TrialRecord. */
typedef struct {
    const char *config, *local_size;
} ConfigKey;

bool config_key_equal(ConfigKey left, ConfigKey right);

#define HISTORY_NIGHTLY_LABEL "nightly"

/* Each run of a history is called a night, and nights are numbered from 0. NEVER stands for no night. */
static constexpr int NEVER = -1;

/* What `clsweep accept` has excused a series for. An absence stays excused until the series is measured
 * again, and a failure until it has a time. */
typedef enum : uint8_t { EXCUSED_NOTHING, EXCUSED_ABSENCE, EXCUSED_FAILURE } Excuse;

/* One workload on one device, as it stands after the nights replayed so far. */
typedef struct {
    const Workload *workload;
    int first_night;  /* The first night with a result. */
    int seen_night;   /* The latest night with a result, which may be a failure. */
    int timed_night;  /* The latest night with a time. */
    int pinned_night; /* The latest night on which the pinned configuration had a time. */
    int swept_night;  /* The latest night with a time from a full sweep. */
    int edited_night; /* The latest night on which the source or data had changed. */
    /* `winner` is the latest winner, and `pinned` starts as the first. The pin moves to a faster winner while
     * the pinned configuration has not slowed down itself. It also moves when the series is accepted, or when
     * that configuration is no longer measured. */
    ConfigKey pinned, winner;
    double winner_ns, pinned_ns;   /* Their times on the latest night. */
    uint64_t source, swept_source; /* history_source() on `timed_night` and on `swept_night`. */
    const char *swept_driver;
    Excuse excuse;
    bool had_same_sizes;   /* It was in a run that chose the same sizes as the last run. */
    bool had_same_targets; /* It was in a run that chose the same sizes and the same targets. */
} HistorySeries;

typedef struct {
    const char *device_id, *name, *driver, *type, *platform; /* As on `seen_night`. */
    int seen_night;                                          /* The latest night that measured the device. */
    bool is_expected; /* It was in a run that chose its devices as the last run did. */
    HistorySeries *series;
    size_t series_count;
    /* `best` judges the winners' times, and `pinned` those of the pinned configurations. They are one object
     * until the two differ. Both number the series as `series` does. */
    DeviceDetector *best, *pinned;
    size_t *series_of; /* Indexed by workload id: the series' number + 1, or 0. */
} HistoryDevice;

typedef enum : uint8_t {
    CHANGE_SLOWER,
    CHANGE_FASTER,
    CHANGE_RETURNED, /* The time returned to its baseline. */
    CHANGE_ACCEPTED,
    CHANGE_DRIVER,
    CHANGE_SOURCE, /* Of edits on consecutive nights, only the first is a change. */
} ChangeKind;

/* An event in a history, which its chart marks. */
typedef struct {
    ChangeKind kind;
    const char *device_id;
    const Workload *workload; /* nullptr for the whole device. */
    const RunRecord *run;
    double ratio; /* The ratio of the times if it became slower or faster; else NAN. */
} Change;

/* Returns "slower", "faster", "returned", "accepted", "driver" or "source". */
const char *change_kind_name(ChangeKind kind);

typedef struct {
    RunRecord *runs; /* Indexed by night. Only id, started_at and origin are filled in. */
    size_t run_count;
    HistoryDevice *devices;
    size_t device_count;
    Change *changes; /* In no particular order. */
    size_t change_count;
    Workloads workloads;
} History;

/* Replays the history of `run`, up to and including it. The time that this takes grows with the number of
 * winners, and its memory with the number of series. */
History *history_replay(Store *store, Arena *arena, const RunRecord *run);

/* These return nullptr if the history has no such device or series. `device` may be nullptr. */
HistoryDevice *history_device(const History *history, const char *device_id);
HistorySeries *history_series(const HistoryDevice *device, const ProblemRecord *problem);

/* Combines a problem's two hashes into one number, which is 0 if neither is known. */
uint64_t history_source(const char *source_hash, const char *data_hash);
