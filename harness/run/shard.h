/* Splits a run into shards, which separate machines measure. The finals then measure each shard's leaders on
 * one machine to name the winners. */
#pragma once

#include "run/spec.h"

static constexpr size_t SHARD_MOST = 10000;

typedef struct {
    size_t number, count; /* the number is from 1 to the count */
} Shard;

/* Parses "I/N". The count is 0 where `text` is anything else, or nullptr. */
Shard shard_parse(const char *text);
/* The count is 0 where the run is not a shard. */
Shard shard_of_run(Arena *arena, const RunRecord *run);

/* Makes the run measure only that shard's configurations. A configuration's shard depends only on its values
 * and its problem's names, so all machines agree on it, whatever their order or timing. */
void shard_restrict_run(RunSpec *spec, Arena *arena, Shard shard);

/* Makes the run measure only the baseline and each shard's leaders. Times from different shards are never
 * compared. The run fails with EXIT_USAGE where a suite has changed since the shards measured it. */
void shard_prepare_finals(RunSpec *spec, Arena *arena, const RunRecord *const *shards, size_t count);

/* Returns the device's name, platform and driver. Devices that agree in these are interchangeable. */
char *shard_describe_device(Arena *arena, const DeviceRecord *device);
