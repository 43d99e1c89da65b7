/* Reading runs back. Everything returned lives in the arena given. */
#pragma once

#include "store/store.h"

/* RUN as users give it: an id, a UUID or a label (its latest complete run, else its latest); nullptr is the
 * latest run. Fails with EXIT_USAGE where there is none. */
const RunRecord *store_find_run(Store *store, Arena *arena, const char *name);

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

/* The members of a JSON object, such as a config or a size. Empty for nullptr and for other JSON. */
Settings store_settings(Store *store, Arena *arena, const char *json);

/* The rows from `first` on that share its problem. */
Results results_of_problem(Results all, size_t first);
