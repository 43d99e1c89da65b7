/* Bayesian optimisation: proposes the configurations that are expected to improve most on the best so far. */
#pragma once

#include "base/memory.h"
#include "search/config_pool.h"

typedef struct Model Model;

/* Keeps all three. It never proposes what is in `taken`, and adds its proposals there. */
Model *model_open(Arena *arena, Pool *pool, IndexSet *taken);
/* NAN for a failure. */
void model_learn(Model *model, uint64_t index, double time_ns);
/* Writes up to `most` and returns how many: 0 while it knows too little, or where it finds nothing new. */
size_t model_propose(Model *model, uint64_t *indices, size_t most);
