/* A run judged against its history: what `clsweep check` reports. Everything lives in the arena given. */
#pragma once

#include "store/journal.h"
#include "store/read.h"

/* In the order in which they are shown. Those before FINDING_SUSPECT fail the run. */
typedef enum {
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
    const HistorySeries *series; /* nullptr: the whole device */
    const char *subject;         /* of a change in time: "pinned" configuration, or "best" that was found */
    ConfigKey config;            /* NULLs where no one configuration is meant */
    double ratio, low, high;     /* of times, with a 95% interval; NAN where there is none */
    const RunRecord *since;
    Strings changed; /* what differed in that run from the one before */
    const char *message;
} Finding;

/* A series of the run. */
typedef struct {
    const HistoryDevice *device;
    const HistorySeries *series;
    bool lacks_history;
    Settings doubts; /* about its winner */
} Judged;

typedef struct {
    Store *store;
    Arena *arena;
    const RunRecord *run;
    const History *history;
    Finding *items;
    size_t count;
    Judged *judged;
    size_t judged_count;
} Findings;

Findings findings_of(Store *store, Arena *arena, const RunRecord *run);

const char *finding_kind_name(FindingKind kind);
bool finding_fails(const Finding *finding);
/* EXIT_FINDING where someone should look. */
ExitCode findings_exit_code(const Findings *findings);

/* For the files that make findings. */
Finding *findings_add(Findings *findings, FindingKind kind, const HistoryDevice *device,
                      const HistorySeries *series, int since_night);
/* Adds what is missing from the run, or failed in it. */
void findings_add_absences(Findings *findings);
/* Adds a finding where the outputs of `winner`'s problem are no longer those that were last accepted. */
void findings_add_changed_output(Findings *findings, const Result *winner);
