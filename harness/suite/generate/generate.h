/* A suite file for a kernel file, made from its signature and a few flags. No driver is needed. */
#pragma once

#include "suite/suite.h"

/* The texts are as typed after the flags that docs/kernel-files.md describes; paths start at the current
 * folder. */
typedef struct {
    const char *path;
    const char *global, *bytes, *flops; /* each may be nullptr */
    const char *answer_flags;           /* as in SuiteFile */
    Strings sources, kernels, args, locals, sets, wheres, defines, include_folders, options;
    bool round_up;
    bool guesses;  /* what no flag gives is guessed, and marked so, rather than asked for */
    bool is_alone; /* the flags are for this file only, so a name that it does not use is an error */
} GenerateRequest;

typedef struct {
    const char *text;
    Strings remarks; /* what was assumed, for the user to see */
} GeneratedSuite;

/* The text for a suite file in `folder`. Fails with EXIT_USAGE, naming the flags to add. */
GeneratedSuite generate_suite(Arena *arena, const GenerateRequest *request, const char *folder);

/* Where the kernel file lies on this machine. */
const char *generate_kernel_path(Arena *arena, const GenerateRequest *request);
