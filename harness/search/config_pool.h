/* Finds allowed configurations at random, at a bounded cost however few the constraints allow. */
#pragma once

#include "search/index_set.h"
#include "search/rng.h"
#include "search/space.h"

/* Efforts, in calls of the constraints: a fraction of a second, and some seconds. */
enum { POOL_BRIEF = 1 << 16, POOL_PATIENT = 1 << 21 };

typedef struct {
    const Space *space;
    IndexSet found; /* a uniform sample, unless the constraints allow under about one in a thousand */
    Rng rng;
    uint64_t size, key, walked, misses;
} Pool;

Pool pool_open(const Space *space, uint64_t seed);
void pool_close(Pool *pool);

/* Looks until `wanted` are found, and says whether they were. */
bool pool_fill(Pool *pool, size_t wanted, size_t effort);
/* Whether `found` is known to hold all that the space allows. */
bool pool_is_whole(const Pool *pool);
/* As space_allows, without asking again what is known. */
bool pool_allows(const Pool *pool, uint64_t index);

/* One of `found`, which must not be empty. */
uint64_t pool_pick(Pool *pool);
/* `index` with an axis or a few drawn afresh. It may not be allowed. */
uint64_t pool_mutate(Pool *pool, uint64_t index);
