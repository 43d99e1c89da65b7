/* Which devices, benchmarks and runs a figure or table is about. */
#pragma once

#include "store/survey.h"

/* An empty list selects all. */
typedef struct {
    Strings devices;    /* all, cpu, gpu, a device_id, PLATFORM:DEVICE, or a piece of a name or platform */
    Strings suites;     /* names */
    Strings benchmarks; /* NAME or SUITE/NAME */
    Strings sizes;      /* NAME=VALUE; a size must have all of them */
    Strings runs, labels;
    Strings names; /* DEVICE=NAME, in place of the short names */
} Filter;

/* Whether one word of Filter.devices selects the device. */
bool filter_takes_device(const Visit *visit, const char *word);
/* Whether a device is named by PLATFORM:DEVICE, which takes longer to read. */
bool filter_has_indices(const Filter *filter);
bool filter_takes_workload(const Filter *filter, Store *store, Arena *arena, const WorkloadName *workload);

/* Fails with EXIT_USAGE, saying what exists, where a word matches nothing in any of `count` databases. */
void filter_check(const Filter *filter, Arena *arena, const Visits *visits, const WorkloadNames *workloads,
                  size_t count);

/* Appends `string` unless the list has it. Returns its place. */
size_t filter_add_distinct(Arena *arena, Strings *list, const char *string);
