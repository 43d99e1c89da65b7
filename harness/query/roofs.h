/* The rooflines of devices, from the peak rates that they measured. */
#pragma once

#include "stats/roofline.h"
#include "store/store.h"

/* A cache of peak rates, because finding one may search a device's whole history. Starts as {.arena = ...}.
 */
typedef struct {
    Arena *arena;
    struct KnownPeak {
        const Store *store;
        int64_t device;
        const char *name;
        double rate;
    } *known;
    size_t count;
} Roofs;

/* Returns the roofline of a result's device under `roof`, which is as in ProblemRecord. The rates come from
 * the result's own run, else from the device's latest run that measured them. */
Roofline roofs_roofline(Roofs *roofs, Store *store, const Result *result, const char *roof);
