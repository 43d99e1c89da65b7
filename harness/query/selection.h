/* The results that a figure or table shows: for each device and benchmark, those of the latest run that
 * measured it. Everything lives in the arena given. */
#pragma once

#include "model/metrics.h"
#include "query/filter.h"
#include "query/roofs.h"

/* A device, as one curve or column. Several named runs or labels make one of each. */
typedef struct {
    Store *store;
    const DeviceRun *device_run; /* its latest */
    const RunRecord *run;        /* of that visit */
    const DeviceRecord *device;  /* likewise */
    const char *short_name;
    const char *name; /* the short name, and whether it is imported or a reference */
    size_t slot;      /* its place among all devices of its database, whatever the filter: picks the colour */
    size_t repeat;    /* how many earlier subjects are the same device */
    size_t run_count;
    bool is_reference; /* of the figures that come with clsweep */
    bool is_imported;  /* of a reference: by another tool */
} DeviceColumn;

/* One problem of one subject. */
typedef struct {
    const DeviceColumn *column;
    Result result;       /* the winner, else a configuration that shows why there is none */
    Rate rate;           /* NAN without a winner */
    const char *absence; /* nullptr with a winner, else why not: skipped, wrong, unfinished... */
    Settings doubts;     /* about the winner, as doubts_of() gives them */
    Settings size;
    const char *size_text;
    bool is_featured;
} SelectedResult;

typedef struct {
    const char *suite, *benchmark, *name; /* the name is suite/benchmark */
    SelectedResult *entries;
    size_t count;
} BenchmarkGroup;

typedef struct {
    Arena *arena;
    const Filter *filter;
    DeviceColumn *columns; /* the database's own first, in the order in which it met them */
    size_t column_count;
    BenchmarkGroup *benchmark_groups; /* a suite's are together */
    size_t benchmark_count;
    Roofs *roofs; /* shared by its parts */
} Selection;

/* Either store may be nullptr. `reference` adds its devices, for the benchmarks selected from `store`. The
 * selection may be empty, but a word of the filter that matches nothing fails with EXIT_USAGE. */
Selection selection_load(Store *store, Store *reference, Arena *arena, const Filter *filter);

/* `count` topics from `first` on. */
Selection selection_part(const Selection *selection, size_t first, size_t count);
/* The topics from `first` on that are of its suite. */
Selection selection_suite(const Selection *selection, size_t first);

/* The subject that `word` names. Fails with EXIT_USAGE unless there is just one. */
const DeviceColumn *selection_find_column(const Selection *selection, const char *word);
/* Whether the subject has an entry in any of the topics. */
bool selection_shows(const Selection *selection, const DeviceColumn *column);

/* A subject's first featured entry, by preference one with a winner; nullptr where it has none. */
const SelectedResult *selection_featured(const BenchmarkGroup *benchmark_group, const DeviceColumn *column);
/* As roofs_roofline. */
Roofline selection_roofline(const Selection *selection, const SelectedResult *entry, const char *roof);
/* Every configuration of an entry's problem. */
Results selection_trials(Arena *arena, const SelectedResult *entry);

typedef struct {
    const SelectedResult **items;
    size_t count;
} SelectedResults;

/* One entry for each device of each run that the selection draws on. */
SelectedResults selection_device_runs(const Selection *selection);
/* Adds `entry` to such a list, unless its device and run are there. */
void selection_note_device_run(Arena *arena, SelectedResults *device_runs, const SelectedResult *entry);

/* A size in little room: "k=m=n=1024", "1920×1080". */
const char *selection_size_text(Arena *arena, Settings size);
