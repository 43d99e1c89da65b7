/* The findings about one run: the list that the checks add to, and that reports read. */
#pragma once

#include "query/history.h"

/* In the order in which findings are shown. The kinds before FINDING_SUSPECT fail the run. */
typedef enum : uint8_t {
    FINDING_DEVICE_SHIFT,
    FINDING_MISSING,
    FINDING_FAILED,
    FINDING_OUTPUT_CHANGED,
    FINDING_REGRESSION,
    FINDING_SUSPECT,
    FINDING_IMPROVEMENT,
} FindingKind;

typedef struct {
    FindingKind kind;
    const HistoryDevice *device;
    const HistorySeries *series; /* nullptr for the whole device. */
    const char *subject;         /* Whose time changed, as reports spell it: "pinned" or "best". */
    ConfigKey config;            /* Its fields are nullptr unless the finding is about one configuration. */
    double ratio, low, high;     /* The ratio of the times with its 95% interval, or NAN. */
    const RunRecord *since;
    Strings changed; /* What differed between that run and the one before. */
    const char *message;
} Finding;

/* A series that the run measured, whether or not it has a finding. */
typedef struct {
    const HistoryDevice *device;
    const HistorySeries *series;
    bool lacks_history;
    Settings doubts; /* The doubts about its winner. */
} JudgedSeries;

typedef struct {
    Store *store;
    Arena *arena;
    const RunRecord *run;
    const History *history;
    Finding *items;
    size_t count;
    JudgedSeries *judged;
    size_t judged_count;
} Findings;

const char *finding_kind_name(FindingKind kind);
bool finding_fails(const Finding *finding);
/* Returns EXIT_FINDING if any finding fails the run. The findings must be sorted. */
ExitCode findings_exit_code(const Findings *findings);

/* Adds a finding that began on `since_night`, and returns it for the caller to complete. The pointer is valid
 * until the next finding is added. */
Finding *findings_add(Findings *findings, FindingKind kind, const HistoryDevice *device,
                      const HistorySeries *series, int since_night);
