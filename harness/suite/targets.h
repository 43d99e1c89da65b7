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

/* Returns every built-in suite. `stream` and `peak` come first, because the others are compared with their
 * figures. */
Targets targets_builtin(Arena *arena);

/* Adds SUITE, SUITE/BENCHMARK, FILE.lua or FILE.lua/BENCHMARK. Fails with EXIT_USAGE if it does not exist. */
void targets_add_named(Arena *arena, Targets *targets, const char *name);
/* Adds one benchmark of the suite, or all of them if `benchmark` is nullptr. */
void targets_add(Arena *arena, Targets *targets, SuiteFile file, const char *benchmark);

bool target_includes(const Target *target, const char *benchmark);
/* Returns an operand as SUITE or SUITE/BENCHMARK, without a file's folder and extension. */
const char *targets_plain_name(Arena *arena, const char *target);
/* Whether the path ends in .cl, .opencl or .ocl. */
bool is_kernel_file_name(const char *path);
