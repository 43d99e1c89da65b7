#include "search/config_pool.h"

#include <math.h>

/* After this many refusals in a row, blind draws get the help of guesses. */
enum { SPARSE_MISSES = 4096 };

Pool pool_open(const Space *space, uint64_t seed) {
    Pool pool = {.space = space, .rng = {.seed = seed}, .size = space_size(space)};
    pool.key = rng_bits(&pool.rng);
    return pool;
}

void pool_close(Pool *pool) {
    index_set_free(&pool->found);
}

bool pool_is_whole(const Pool *pool) {
    return pool->walked == pool->size;
}

/* Constraints mostly cap products or tie axes together, so what they allow lies towards the first values, the
 * last, or a diagonal: each digit is drawn close to one common place along its axis. */
static uint64_t guess_diagonal(Pool *pool) {
    size_t digits[SPACE_MOST_AXES];
    double place = fmin(fmax(2 * rng_fraction(&pool->rng) - 0.75, 0), 1);
    double spread = pow(rng_fraction(&pool->rng), 2);
    for (size_t axis = 0; axis < pool->space->axis_count; axis++) {
        double own = rng_fraction(&pool->rng);
        double at = rng_fraction(&pool->rng) < spread ? own : place + spread * (own - place);
        digits[axis] = (size_t)lround(at * (double)(pool->space->axes[axis].count - 1));
    }
    return space_index(pool->space, digits);
}

uint64_t pool_mutate(Pool *pool, uint64_t index) {
    size_t digits[SPACE_MOST_AXES];
    space_digits(pool->space, index, digits);
    do {
        size_t axis = (size_t)rng_below(&pool->rng, pool->space->axis_count);
        digits[axis] = (size_t)rng_below(&pool->rng, pool->space->axes[axis].count);
    } while (rng_below(&pool->rng, 2));
    return space_index(pool->space, digits);
}

uint64_t pool_pick(Pool *pool) {
    return pool->found.items[rng_below(&pool->rng, pool->found.count)];
}

bool pool_allows(const Pool *pool, uint64_t index) {
    return index_set_has(&pool->found, index) || (!pool_is_whole(pool) && space_allows(pool->space, index));
}

static bool admit(Pool *pool, uint64_t index) {
    return !index_set_has(&pool->found, index) && space_allows(pool->space, index) &&
           index_set_add(&pool->found, index);
}

bool pool_fill(Pool *pool, size_t wanted, size_t effort) {
    for (size_t spent = 0; pool->found.count < wanted && spent < effort && !pool_is_whole(pool); spent++) {
        bool can_finish = pool->size - pool->walked <= effort - spent && effort <= POOL_BRIEF;
        if (pool->misses < SPARSE_MISSES || can_finish || spent % 2) {
            bool is_new = admit(pool, rng_shuffled(pool->key, pool->size, pool->walked++));
            pool->misses = is_new ? 0 : pool->misses + 1;
        } else {
            bool is_near = pool->found.count && rng_below(&pool->rng, 2);
            admit(pool, is_near ? pool_mutate(pool, pool_pick(pool)) : guess_diagonal(pool));
        }
    }
    return pool->found.count >= wanted;
}
