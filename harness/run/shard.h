/* A run split over several machines, and the finals that name its winners. */
#pragma once

#include "run/run.h"

enum { SHARD_MOST = 10000 };

typedef struct {
    size_t number, count; /* the number is from 1 to the count */
} Shard;

/* From "I/N". Its count is 0 where the text is anything else, or nullptr. */
Shard shard_parse(const char *text);
/* Its count is 0 where the run is no shard. */
Shard shard_of_run(Store *store, Arena *arena, const RunRecord *run);

/* Has the campaign measure only that shard's configurations. Whose a configuration is follows from its own
 * values and its problem's names alone, so no machine, order or timing can make two shards disagree. */
void shard_confine(RunSpec *spec, Arena *arena, Shard shard);

/* Has the campaign measure only the baseline and each shard's leaders. No shard's time is ever compared with
 * another's. Fails with EXIT_USAGE where a suite has changed since the shards measured it. */
void shard_hold_finals(RunSpec *spec, Arena *arena, const RunRecord *const *shards, size_t count);

/* Equal for devices that can stand in for each other. */
char *shard_device_kind(Arena *arena, const DeviceRecord *device);
