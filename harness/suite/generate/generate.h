/* Generates a suite file for a kernel file, from the kernel's signature and a few flags. No driver
 * is needed. */
#pragma once

#include "suite/suite.h"

/* The texts are as typed after the flags that docs/kernel-files.md describes. Paths are relative to the
 * current folder. */
typedef struct {
    const char *path;
    const char *global, *bytes, *flops; /* each may be nullptr */
    const char *answer_flags;           /* as in SuiteFile */
    Strings sources, kernels, args, locals, sets, wheres, defines, include_folders, options;
    bool round_up;
    bool may_guess;       /* missing flags are guessed and marked, instead of being an error */
    bool is_only_operand; /* it is the only operand, so a flag's name that it does not use is an error */
} GenerateRequest;

typedef struct {
    const char *text;
    Strings notices; /* what was assumed, for the user to see */
} GeneratedSuite;

/* Generates the text of a suite file that lies in `folder`. If flags are missing, it fails with EXIT_USAGE
 * and names them. */
GeneratedSuite generate_suite(Arena *arena, const GenerateRequest *request, const char *folder);

/* Returns the kernel file's path on this machine, which differs from the typed one on a remote host. */
const char *generate_kernel_path(Arena *arena, const GenerateRequest *request);
