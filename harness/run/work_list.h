/* The benchmarks that a run will measure on each device. Every suite is read for every device before anything
 * is measured, so that a mistake in a suite file or in --set is reported at once. */
#pragma once

#include "run/spec.h"

/* One benchmark on one device. */
typedef struct {
    const Target *target;
    Suite *suite; /* open, and shared with the neighbouring items of the same target */
    const char *benchmark;
    BenchmarkDefinition definition;
    double problem_work; /* an estimate for each of its problems, for the progress bar */
} WorkItem;

typedef struct {
    const Device *device;
    WorkItem *items;
    size_t count;
    double expected_programs; /* an estimate of how many programs will be built */
} WorkList;

/* Returns one list for each of `spec->devices`. The caller closes the suites. Fails with EXIT_USAGE on a
 * mistake in a suite file, and where --set names something that no benchmark has. */
[[nodiscard]] WorkList *work_lists_open(const RunSpec *spec, Arena *arena);

/* The sum of `problem_work` over all the problems in the list. */
double work_list_total_work(const WorkList *list);
