/* A device as one column of a table or one curve of a figure, and which of them a filter selects. */
#pragma once

#include "query/filter.h"

/* If the filter names several runs or labels, a device has one column for each. */
typedef struct {
    Store *store;
    const DeviceRun *device_run; /* The latest of its device runs. */
    const RunRecord *run;        /* The latest run that it shows results of. */
    const DeviceRecord *device;  /* The device as that run saw it. */
    const char *short_name;
    const char *name; /* The short name, with "(imported)" or "(reference)" where that applies. */
    size_t slot;      /* Its position among all devices of its database, which picks its colour. */
    size_t repeat;    /* How many earlier columns are of the same device. */
    size_t run_count;
    bool is_reference; /* It is from the reference figures that come with clsweep. */
    bool is_imported;  /* For a reference, this means that another tool measured it. */
} DeviceColumn;

typedef struct {
    const DeviceRun **items;
    size_t count;
} DeviceRunList;

typedef struct {
    struct ColumnCandidate {
        DeviceColumn column;       /* Its run, device and names are not set yet. */
        DeviceRunList device_runs; /* In order of preference. */
    } *items;
    size_t count;
} ColumnCandidates;

/* Returns the columns that `filter` selects, in order of slot. Some may turn out to have no results. The
 * filter's runs and labels do not apply to a reference. */
ColumnCandidates device_column_candidates(Store *store, Arena *arena, DeviceRuns device_runs,
                                          const Filter *filter, bool is_reference);

/* Returns "imported" or "reference", or nullptr if the column was measured into this database. */
const char *device_column_origin(const DeviceColumn *column);

/* Returns a fact that is stored with the column's device, such as "compute_units", or nullptr. */
const Setting *device_column_fact(Arena *arena, const DeviceColumn *column, const char *name);
