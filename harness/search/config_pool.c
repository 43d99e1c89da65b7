#include "search/config_pool.h"

#include <math.h>

/* After this many forbidden configurations in a row, every second try is a guess and not a uniform draw. */
static constexpr uint64_t SPARSE_MISSES = 4096;

ConfigPool config_pool_open(const Space *space, uint64_t seed) {
    ConfigPool pool = {.space = space, .rng = {.seed = seed}, .size = space_size(space)};
    pool.shuffle_key = rng_bits(&pool.rng);
    return pool;
}

void config_pool_close(ConfigPool *pool) {
    index_set_free(&pool->found);
}

bool config_pool_is_complete(const ConfigPool *pool) {
    return pool->shuffle_position == pool->size;
}

/* Most constraints cap a product or tie axes together, so the allowed configurations lie near the first
 * values, the last values or a diagonal. Each digit is therefore drawn near one common position along its
 * axis. */
static uint64_t guess_diagonal(ConfigPool *pool) {
    size_t digits[SPACE_MOST_AXES];
    double common = fmin(fmax(2 * rng_fraction(&pool->rng) - 0.75, 0), 1);
    double spread = pow(rng_fraction(&pool->rng), 2);
    for (size_t axis = 0; axis < pool->space->axis_count; axis++) {
        double independent = rng_fraction(&pool->rng);
        double position =
            rng_fraction(&pool->rng) < spread ? independent : common + spread * (independent - common);
        digits[axis] = (size_t)lround(position * (double)(pool->space->axes[axis].count - 1));
    }
    return space_index(pool->space, digits);
}

uint64_t config_pool_mutate(ConfigPool *pool, uint64_t index) {
    size_t digits[SPACE_MOST_AXES];
    space_digits(pool->space, index, digits);
    do {
        size_t axis = (size_t)rng_below(&pool->rng, pool->space->axis_count);
        digits[axis] = (size_t)rng_below(&pool->rng, pool->space->axes[axis].count);
    } while (rng_below(&pool->rng, 2));
    return space_index(pool->space, digits);
}

uint64_t config_pool_pick(ConfigPool *pool) {
    return pool->found.items[rng_below(&pool->rng, pool->found.count)];
}

bool config_pool_allows(const ConfigPool *pool, uint64_t index) {
    return index_set_has(&pool->found, index) ||
           (!config_pool_is_complete(pool) && space_allows(pool->space, index));
}

static bool add_if_allowed(ConfigPool *pool, uint64_t index) {
    return !index_set_has(&pool->found, index) && space_allows(pool->space, index) &&
           index_set_add(&pool->found, index);
}

bool config_pool_fill(ConfigPool *pool, size_t wanted, size_t most_tries) {
    for (size_t tries = 0; pool->found.count < wanted && tries < most_tries && !config_pool_is_complete(pool);
         tries++) {
        bool can_finish =
            pool->size - pool->shuffle_position <= most_tries - tries && most_tries <= CONFIG_POOL_FEW_TRIES;
        if (pool->consecutive_misses < SPARSE_MISSES || can_finish || tries % 2) {
            bool is_new =
                add_if_allowed(pool, rng_shuffled(pool->shuffle_key, pool->size, pool->shuffle_position++));
            pool->consecutive_misses = is_new ? 0 : pool->consecutive_misses + 1;
        } else {
            bool is_near = pool->found.count && rng_below(&pool->rng, 2);
            add_if_allowed(pool,
                           is_near ? config_pool_mutate(pool, config_pool_pick(pool)) : guess_diagonal(pool));
        }
    }
    return pool->found.count >= wanted;
}
