#include "search/search.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "search/bayesian.h"

struct Search {
    SearchRule rule;
    Arena arena;
    ConfigPool pool;
    BayesianSearch *bayesian; /* only for `auto` on a large space */
    IndexSet taken;           /* asked for or told */
    uint64_t next_index;      /* of an exhaustive search */
    size_t next_in_pool;      /* of a random search */
    bool has_ended;
};

static int by_index(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Makes `auto` exhaustive where the space is small. A space that is too large to count quickly may still
 * allow only a few configurations, so it gets enough evaluations to measure a small space completely. */
static void resolve_auto_strategy(Search *search) {
    SearchRule *rule = &search->rule;
    size_t too_many = rule->small_space + (rule->small_space < SIZE_MAX);
    if (config_pool_fill(&search->pool, too_many, CONFIG_POOL_FEW_TRIES))
        return;
    if (config_pool_is_complete(&search->pool) || search->pool.size <= rule->small_space)
        rule->strategy = STRATEGY_EXHAUSTIVE;
    else if (rule->most_evaluations < rule->small_space)
        rule->most_evaluations = rule->small_space;
}

Search *search_open(const Space *space, SearchRule rule) {
    Search *search = memory_zeroed(1, sizeof *search);
    *search = (Search){.rule = rule, .pool = config_pool_open(space, rule.seed)};
    if (rule.strategy == STRATEGY_AUTO)
        resolve_auto_strategy(search);
    if (search->rule.strategy == STRATEGY_AUTO)
        search->bayesian = bayesian_new(&search->arena, &search->pool, &search->taken);
    return search;
}

void search_close(Search *search) {
    config_pool_close(&search->pool);
    index_set_free(&search->taken);
    arena_free(&search->arena);
    free(search);
}

Strategy search_strategy(const Search *search) {
    return search->rule.strategy;
}

/* Only the first configuration of a batch is worth a long search for one that is allowed. */
static size_t ask_random(Search *search, uint64_t *indices, size_t most) {
    size_t count = 0;
    while (count < most &&
           config_pool_fill(&search->pool, search->next_in_pool + 1,
                            count ? CONFIG_POOL_FEW_TRIES / most + 1 : CONFIG_POOL_MANY_TRIES)) {
        indices[count] = search->pool.found.items[search->next_in_pool++];
        count += index_set_add(&search->taken, indices[count]);
    }
    return count;
}

static size_t ask_exhaustive(Search *search, uint64_t *indices, size_t most) {
    size_t count = 0;
    uint64_t size = search->pool.size;
    for (uint64_t tries = 0; count < most && search->next_index < size; tries++) {
        if (tries >= CONFIG_POOL_FEW_TRIES && count)
            break;
        /* The space starts with a long run of forbidden configurations. A random search either finds one to
         * begin with, or shows that there is none. */
        if (tries == CONFIG_POOL_FEW_TRIES && !search->taken.count) {
            count = ask_random(search, indices, 1);
            if (count || size > CONFIG_POOL_MANY_TRIES)
                break;
        }
        indices[count] = search->next_index++;
        count += config_pool_allows(&search->pool, indices[count]) &&
                 index_set_add(&search->taken, indices[count]);
    }
    return count;
}

size_t search_ask(Search *search, uint64_t *indices, size_t most, size_t parallel) {
    if (search->has_ended || !most)
        return 0;
    size_t count = 0;
    if (search->rule.strategy == STRATEGY_EXHAUSTIVE) {
        count = ask_exhaustive(search, indices, most);
    } else if (search->taken.count < search->rule.most_evaluations) {
        size_t left = search->rule.most_evaluations - search->taken.count;
        most = most < left ? most : left;
        if (search->bayesian) {
            most = parallel && parallel < most ? parallel : most;
            count = bayesian_propose(search->bayesian, indices, most);
        }
        if (!count)
            count = ask_random(search, indices, most);
        qsort(indices, count, sizeof *indices, by_index);
    }
    search->has_ended = !count;
    return count;
}

void search_tell(Search *search, uint64_t index, double time_ns) {
    if (search->bayesian)
        bayesian_observe(search->bayesian, index, time_ns);
    index_set_add(&search->taken, index);
}

double search_progress(const Search *search) {
    if (search->has_ended)
        return 1;
    bool is_exhaustive = search->rule.strategy == STRATEGY_EXHAUSTIVE;
    bool is_counted = config_pool_is_complete(&search->pool);
    if (is_exhaustive && !is_counted)
        return (double)search->next_index / (double)search->pool.size;
    double total = is_counted ? (double)search->pool.found.count : (double)search->pool.size;
    if (!is_exhaustive)
        total = fmin(total, (double)search->rule.most_evaluations);
    return total > 0 ? fmin((double)search->taken.count / total, 1) : 1;
}
