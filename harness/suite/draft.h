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
} DraftRequest;

typedef struct {
    const char *text;
    Strings remarks; /* what was assumed, for the user to see */
} Draft;

/* The text for a suite file in `folder`. Fails with EXIT_USAGE, naming the flags to add. */
Draft draft_suite(Arena *arena, const DraftRequest *request, const char *folder);

/* Where the kernel file lies on this machine. */
const char *draft_path(Arena *arena, const DraftRequest *request);

/* Whether the name ends as a kernel file's does. */
bool draft_takes(const char *path);
