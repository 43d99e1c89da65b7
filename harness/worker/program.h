/* Built programs. Each distinct one is built once, and stays until hundreds of others have been used. */
#pragma once

#include "worker/session.h"

typedef struct Program {
    uint64_t hash, last_used;
    Arena arena;
    const char *log; /* of a build that failed, else nullptr */
    cl_program handle;
    cl_kernel *kernels; /* one for each signature */
    Signatures signatures;
    bool has_checked_layout;
    struct Program *members; /* of a bundle that built; they borrow its kernels */
    size_t member_count;
} Program;

/* From the request's bundle, where that has it and builds. Gives up with the compiler's whole log where it
 * does not build alone. */
Program *program_for(const Routine *routine);

/* Its position in the program; gives up where there is none. */
size_t program_find_kernel(const Program *program, const char *name);

/* Builds the routine so that no cache can answer, and discards the result. */
void program_build_afresh(const Routine *routine);
