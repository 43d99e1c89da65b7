/* Records which values of a benchmark's axes `where` has allowed on one device, at any size, in order to warn
 * of a --set value that was never measured. */
#pragma once

#include "suite/suite.h"

typedef struct {
    const BenchmarkDefinition *definition;
    bool **is_allowed; /* by axis, then by value */
    bool is_partial;   /* some size was not searched exhaustively, so more values may be allowed */
} AllowedValues;

AllowedValues allowed_values_new(Arena *arena, const BenchmarkDefinition *definition);
/* Records the values of a configuration that `where` allows. */
void allowed_values_add(AllowedValues *allowed, const Space *space, uint64_t index);

/* Prints a note, headed by `title`, for each axis in `sets` with values that were certainly never allowed. */
void allowed_values_warn_of_unused(const AllowedValues *allowed, Strings sets, const char *title);
