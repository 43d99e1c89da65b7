/* What an export reads beyond store/read.h. Everything returned lives in the arena given. */
#pragma once

#include "store/runs.h"
#include "store/write.h"

/* Between these two, every read sees the database as it was at the first, whatever others write. */
void store_begin_snapshot(Store *store);
void store_end_snapshot(Store *store);

typedef struct {
    SampleSet *items;
    size_t count;
} SampleSets;

/* In the order taken. */
SampleSets store_sample_sets(Store *store, Arena *arena, int64_t trial);
