/* What a run is asked to measure: suites, or single benchmarks of them. */
#pragma once

#include "suite/suite.h"

typedef struct {
    SuiteFile file;
    Strings benchmarks; /* none means all */
} Target;

typedef struct {
    Target *items;
    size_t count;
} Targets;

/* `stream` and `peak` come first, since the others are measured against their figures. */
Targets targets_builtin(Arena *arena);

/* Adds SUITE, SUITE/BENCHMARK, FILE.lua or FILE.lua/BENCHMARK. Fails with EXIT_USAGE where there is none
 * such. */
void targets_add_named(Arena *arena, Targets *targets, const char *name);
/* `benchmark` may be nullptr. */
void targets_add(Arena *arena, Targets *targets, SuiteFile file, const char *benchmark);

bool target_includes(const Target *target, const char *benchmark);
/* An operand as SUITE or SUITE/BENCHMARK, which a file's folder and extension are no part of. */
const char *targets_plain_name(Arena *arena, const char *target);
/* Whether the name ends as a kernel file's does. */
bool is_kernel_file_name(const char *path);
