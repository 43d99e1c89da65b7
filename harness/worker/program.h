/* Builds OpenCL programs. Each distinct program is built once, and kept until hundreds of others have been
 * used. */
#pragma once

#include "worker/signature.h"

typedef struct Program {
    uint64_t hash, last_used;
    Arena arena;
    const char *log; /* the compiler's log if the build failed, else nullptr */
    cl_program handle;
    cl_kernel *kernels; /* one for each signature */
    Signatures signatures;
    bool has_checked_layout;
    struct Program *members; /* if this is a bundle that built; they borrow its kernels */
    size_t member_count;
} Program;

/* Returns the routine's program, from the request's bundle if that includes it and builds. Aborts the request
 * with the compiler's whole log if the program does not build on its own. */
Program *program_for(const Routine *routine);

/* Returns the kernel's index in `kernels` and `signatures`. Aborts the request if there is no such kernel. */
size_t program_find_kernel(const Program *program, const char *name);

/* Builds the routine with a unique source, so that no cache can supply it, and discards the result. */
void program_build_uncached(const Routine *routine);
