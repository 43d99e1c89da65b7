/* Reading runs back. Everything returned lives in the arena given. */
#pragma once

#include "store/runs.h"

/* A field left 0 selects all. */
typedef struct {
    int64_t run, device, problem; /* record ids */
    bool only_winners;
} ResultScope;

/* Ordered by time of run, then device, problem and trial as they were measured. Rows of one run, device or
 * problem point to the same record. */
Results store_results(Store *store, Arena *arena, ResultScope scope);

/* The answer that `suite` gave on a run's device, or nullptr. */
const char *store_answer(Store *store, Arena *arena, int64_t device, const char *suite);
