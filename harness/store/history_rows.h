/* The rows that query/history.c replays: the runs of one label and host, their finished problems and their
 * winners. A history may span years, so problems and winners are read from covering indexes and are not
 * copied. */
#pragma once

#include "store/store.h"

/* A run of a history, and how its selection compares with that of the history's last run. */
typedef struct {
    int64_t id;
    const char *started_at;
    RunOrigin origin;
    double julian_day;
    bool last_has_selection; /* The last run recorded its selection. */
    bool has_same_sizes;     /* It had the same --set and --effort. */
    bool has_same_targets;
    bool has_same_device_option;
    bool shares_device; /* It measured a device that the last run measured too. */
} HistoryRunRow;

/* Returns the runs with the label and host of the run `last`, oldest first, up to and including it. */
HistoryRunRow *store_history_runs(Store *store, Arena *arena, int64_t last, size_t *count);

/* The texts are valid only during the callback. */
typedef struct {
    int64_t id;
    size_t workload;
    const char *source_hash, *data_hash;
    bool is_given; /* Only named configurations were measured; there was no sweep. */
} FinishedProblemRow;

/* Calls `found` for each finished problem of a device record, in no particular order. */
void store_each_finished_problem(Store *store, int64_t device,
                                 void (*found)(void *context, const FinishedProblemRow *problem),
                                 void *context);

/* Reads the winners of problems in ascending order of id. It starts as {}, and a store has one at a time. */
typedef struct {
    struct sqlite3_stmt *statement;
    int64_t problem; /* The problem of the current row, or INT64_MAX after the last row. */
} WinnerCursor;

/* The texts are valid until the cursor is used again. */
typedef struct {
    double median_ns; /* 0 if the problem has no winner, or its winner has no time. */
    const char *config, *local_size;
} WinnerRow;

WinnerRow store_next_winner(Store *store, WinnerCursor *cursor, int64_t problem);
void store_close_winners(WinnerCursor *cursor);

/* Returns the time of one configuration of a problem: 0 if it failed, and NAN if it was not tried. */
double store_trial_time_ns(Store *store, int64_t problem, const char *config, const char *local_size);
