/* The results that a figure or table shows: for each device and benchmark, those of the latest run that
 * measured it. Everything lives in the arena given. */
#pragma once

#include "model/metrics.h"
#include "query/device_column.h"
#include "query/filter.h"
#include "query/roofs.h"

/* One problem of one column. */
typedef struct {
    const DeviceColumn *column;
    Result result;       /* The winner, else a trial that shows why there is none. */
    Rate rate;           /* Its value is NAN without a winner. */
    const char *absence; /* Why there is no winner, such as "skipped" or "unfinished"; else nullptr. */
    Settings doubts;     /* The doubts about the winner, from doubts_of(). */
    Settings size;
    const char *size_text;
    bool is_featured;
} SelectedResult;

/* One benchmark's results in all columns and at all sizes. The results of a column are adjacent. */
typedef struct {
    const char *suite, *benchmark, *name; /* The name is SUITE/BENCHMARK. */
    SelectedResult *results;
    size_t count;
} BenchmarkGroup;

typedef struct {
    Arena *arena;
    const Filter *filter;
    DeviceColumn *columns; /* In order of slot, with those of the reference last. */
    size_t column_count;
    BenchmarkGroup *benchmark_groups; /* The groups of a suite are adjacent. */
    size_t benchmark_count;
    Roofs *roofs; /* The parts of a selection share this cache. */
} Selection;

/* Either store may be nullptr. `reference` adds its devices, for the benchmarks selected from `store`. The
 * selection may be empty, but a word of the filter that matches nothing fails with EXIT_USAGE. */
Selection selection_load(Store *store, Store *reference, Arena *arena, const Filter *filter);

/* Returns the part of a selection that has `count` benchmark groups, from `first` on. */
Selection selection_part(const Selection *selection, size_t first, size_t count);
/* Returns the part that has the benchmark group `first` and the following groups of the same suite. */
Selection selection_suite(const Selection *selection, size_t first);

/* Returns the column that `word` names. Fails with EXIT_USAGE unless exactly one matches. */
const DeviceColumn *selection_find_column(const Selection *selection, const char *word);
/* Returns whether the column has a result in any benchmark group of the selection. */
bool selection_shows(const Selection *selection, const DeviceColumn *column);

/* Returns the column's first result at a featured size, preferably one with a winner, or nullptr. */
const SelectedResult *selection_featured(const BenchmarkGroup *group, const DeviceColumn *column);
/* Calls roofs_roofline() with the selection's cache. */
Roofline selection_roofline(const Selection *selection, const SelectedResult *selected, const char *roof);
/* Returns every trial of a selected result's problem. */
Results selection_trials(Arena *arena, const SelectedResult *selected);

typedef struct {
    const SelectedResult **items;
    size_t count;
} SelectedResults;

/* Returns one selected result for each device run that the selection draws on. */
SelectedResults selection_device_runs(const Selection *selection);
/* Adds `selected` to such a list, unless the list already has its device run. */
void selection_add_device_run(Arena *arena, SelectedResults *device_runs, const SelectedResult *selected);

/* Returns a size in a compact form, such as "k=m=n=1024" or "1920×1080". */
const char *selection_size_text(Arena *arena, Settings size);

/* Fails with EXIT_USAGE if the filter names a metric, and the selection has results but none has that metric.
 */
void selection_require_metric(const Selection *selection);
