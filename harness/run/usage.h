/* Which values of a benchmark's axes `where` has allowed on one device, at any size. */
#pragma once

#include "suite/suite.h"

typedef struct {
    const Outline *outline;
    bool **is_allowed; /* by axis, then by value */
    bool is_partial;   /* some size's space was not seen whole */
} Usage;

Usage usage_open(Arena *arena, const Outline *outline);
void usage_allow(Usage *usage, const Space *space, uint64_t index);

/* Names the values of `sets` that it is sure were never allowed. */
void usage_remark(const Usage *usage, Strings sets, const char *title);
