/* Bayesian optimisation: proposes the configurations with the largest expected improvement over the best so
 * far. docs/search.md describes the method. */
#pragma once

#include "base/memory.h"
#include "search/config_pool.h"

typedef struct BayesianSearch BayesianSearch;

/* Keeps all three pointers. It never proposes an index that is in `taken`, and adds its proposals there. */
[[nodiscard]] BayesianSearch *bayesian_new(Arena *arena, ConfigPool *pool, IndexSet *taken);
/* Records a configuration's time, which is NAN for a failure. */
void bayesian_observe(BayesianSearch *search, uint64_t index, double time_ns);
/* Writes up to `most` indices and returns how many. Returns 0 while it has too few times, and where it finds
 * nothing new. */
size_t bayesian_propose(BayesianSearch *search, uint64_t *indices, size_t most);
