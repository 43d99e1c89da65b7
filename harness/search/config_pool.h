/* Collects allowed configurations of a space at random, at a bounded cost however few the constraints allow.
 */
#pragma once

#include "search/index_set.h"
#include "search/rng.h"
#include "search/space.h"

/* Limits on calls of the constraints. The first takes a fraction of a second, the second a few seconds. */
static constexpr size_t CONFIG_POOL_FEW_TRIES = 1 << 16;
static constexpr size_t CONFIG_POOL_MANY_TRIES = 1 << 21;

typedef struct {
    const Space *space;
    IndexSet found; /* a uniform sample, unless the constraints allow fewer than about one in a thousand */
    Rng rng;
    uint64_t size;                          /* of the space, before constraints */
    uint64_t shuffle_key, shuffle_position; /* the space is visited in a shuffled order */
    uint64_t consecutive_misses;
} ConfigPool;

/* Keeps `space`. */
[[nodiscard]] ConfigPool config_pool_open(const Space *space, uint64_t seed);
void config_pool_close(ConfigPool *pool);

/* Tries up to `most_tries` configurations, until `found` holds `wanted`. Returns whether it does. */
bool config_pool_fill(ConfigPool *pool, size_t wanted, size_t most_tries);
/* Whether `found` is known to hold every configuration that the space allows. */
bool config_pool_is_complete(const ConfigPool *pool);
/* As space_allows(), but does not call the constraints where the answer is already known. */
bool config_pool_allows(const ConfigPool *pool, uint64_t index);

/* Returns a random member of `found`, which must not be empty. */
uint64_t config_pool_pick(ConfigPool *pool);
/* Returns `index` with new random values on one or a few axes. The constraints may forbid the result. */
uint64_t config_pool_mutate(ConfigPool *pool, uint64_t index);
