/* Which stored results a command is about, as the user's selectors say. model/selector.h has the rule for one
 * word. */
#pragma once

#include "store/survey.h"

/* The words of --device, --suite, --benchmark, --size, --run and --label. An empty list selects all. A result
 * must match one word of each list, and every word of `sizes`. */
typedef struct {
    Strings devices, suites, benchmarks, sizes;
    Strings runs, labels; /* a run must match one word of either */
    Strings names;        /* DEVICE=NAME, in place of the short names */
} Filter;

/* What one database holds that a filter can select. */
typedef struct {
    DeviceRuns device_runs;
    WorkloadNames workloads;
} Catalog;
Catalog filter_catalog(const Filter *filter, Store *store, Arena *arena);

/* Returns the filter to apply to those `count` databases. In it, a word of `benchmarks` that names no
 * benchmark but a suite stands for that suite. Fails with EXIT_USAGE, and says what exists, where a word
 * matches nothing. */
[[nodiscard]] Filter filter_resolve(const Filter *filter, Arena *arena, const Catalog *catalogs,
                                    size_t count);

bool filter_takes_device(const Filter *filter, const DeviceNames *device);
bool filter_takes_workload(const Filter *filter, Arena *arena, const WorkloadName *workload);
/* The runs that it names, in that order; every run where it names none. With `only_latest`, each label stands
 * for one run, and so does the whole database. */
Ids filter_runs(const Filter *filter, Store *store, Arena *arena, bool only_latest);
