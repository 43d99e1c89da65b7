/* For history.c alone: one device's part in one night of a replay. */
#pragma once

#include "query/history.h"

typedef struct {
    Store *store;
    Arena *arena;
    History *history;
    int64_t *benchmarks; /* by a workload's id: a number shared by the sizes of one benchmark */
    struct Task *tasks;  /* room for one of each workload */
    int night, spell;
    bool has_same_sizes, has_same_targets; /* as the last run */
} Replay;

/* `row` is the id of the device's record in this night's run. */
void replay_device(Replay *replay, HistoryDevice *device, int64_t row, bool driver_changed);
/* `workload` is an id, or 0 for the device itself. */
void replay_acceptance(Replay *replay, HistoryDevice *device, size_t workload);
void replay_change(Replay *replay, ChangeKind kind, const HistoryDevice *device, const Workload *workload);
