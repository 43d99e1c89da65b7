/* Which stored results a command is about, according to the user's selectors. model/selector.h has the rule
 * for matching one word. */
#pragma once

#include "store/catalog.h"

/* The words of --device, --suite, --benchmark, --size, --run and --label. An empty list selects all. A result
 * must match one word of each list, and every word of `sizes`. */
typedef struct {
    Strings devices, suites, benchmarks, sizes;
    Strings runs, labels; /* A run must match one word of either list. */
    Strings names;        /* The words of --name, each DEVICE=NAME. */
    const char *metric;   /* The figure to show of each result; nullptr is its benchmark's own. */
} Filter;

/* What a filter can select in one database. */
typedef struct {
    DeviceRuns device_runs;
    Workloads workloads;
} Catalog;
Catalog filter_catalog(const Filter *filter, Store *store, Arena *arena);

/* Returns the filter to apply to those `count` databases. In it, a word of `benchmarks` that names a suite
 * and no benchmark stands for that suite. If a word matches nothing, fails with EXIT_USAGE and lists what
 * exists. */
[[nodiscard]] Filter filter_resolve(const Filter *filter, Arena *arena, const Catalog *catalogs,
                                    size_t count);

bool filter_selects_device(const Filter *filter, const DeviceNames *device);
bool filter_selects_workload(const Filter *filter, Arena *arena, const Workload *workload);
/* Returns the runs that the filter names, in that order, or every run if it names none. With `only_latest`, a
 * label stands for its latest run, and a filter that names none for the database's latest. */
Ids filter_runs(const Filter *filter, Store *store, Arena *arena, bool only_latest);
