/* The rooflines that devices measured. A search may cover a device's whole history, so each is made once. */
#pragma once

#include "stats/roofline.h"
#include "store/read.h"

/* Starts as {.arena = ...}. */
typedef struct {
    Arena *arena;
    struct Roof {
        const Store *store;
        int64_t device;
        const char *wanted;
        double rate;
    } *known;
    size_t count;
} Roofs;

/* The roofline of a result's device under `roof`, which is as in ProblemRecord: from the result's own run,
 * else from that device's latest run that measured it. */
Roofline roofs_roofline(Roofs *roofs, Store *store, const Result *result, const char *roof);
