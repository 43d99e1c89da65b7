/* Which devices a filter selects, and what a figure calls them. */
#pragma once

#include "query/selection.h"

typedef struct {
    const DeviceRun **items;
    size_t count;
} DeviceRunList;

typedef struct {
    struct Candidate {
        DeviceColumn column;       /* as yet without run, device and names */
        DeviceRunList device_runs; /* the preferred first */
    } *items;
    size_t count;
} Candidates;

/* In order of slot. Runs and labels do not narrow a reference. */
Candidates columns_find(Store *store, Arena *arena, DeviceRuns device_runs, const Filter *filter,
                        bool is_reference);

/* Gives each subject a name that tells it from the others. */
void columns_name(Selection *selection);

/* "imported" or "reference"; nullptr for what was measured into this database. */
const char *columns_origin(const DeviceColumn *column);

/* "pthread-Intel(R) Xeon(R) Gold 6248 CPU" is the model "Intel Xeon Gold 6248 CPU", and "Xeon Gold 6248" for
 * short. */
char *columns_model(Arena *arena, const char *name);
char *columns_short_name(Arena *arena, const char *name);

/* One sentence for each source of figures that were not measured into this database, among `device_runs`. */
Strings columns_credits(Arena *arena, SelectedResults device_runs);

/* One of the facts stored with a subject's device, such as "compute_units"; nullptr where it is unknown. */
const Setting *columns_fact(Arena *arena, const DeviceColumn *column, const char *name);
