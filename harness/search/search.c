#include "search/search.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "search/bayesian.h"

struct Search {
    SearchRule rule;
    Arena arena;
    Pool pool;
    Model *model;     /* only for `auto` on a large space */
    IndexSet taken;   /* asked for or told */
    uint64_t scanned; /* exhaustive: the next index */
    size_t drawn;     /* the next of the pool */
    bool has_ended;
};

static int by_index(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A space too wide to count at once may still turn out to be small, and then it is owed its whole sweep. */
static void settle_auto(Search *search) {
    SearchRule *rule = &search->rule;
    size_t too_many = rule->small_space + (rule->small_space < SIZE_MAX);
    if (pool_fill(&search->pool, too_many, POOL_BRIEF))
        return;
    if (pool_is_whole(&search->pool) || search->pool.size <= rule->small_space)
        rule->strategy = STRATEGY_EXHAUSTIVE;
    else if (rule->most_evaluations < rule->small_space)
        rule->most_evaluations = rule->small_space;
}

Search *search_open(const Space *space, SearchRule rule) {
    Search *search = memory_zeroed(1, sizeof *search);
    *search = (Search){.rule = rule, .pool = pool_open(space, rule.seed)};
    if (rule.strategy == STRATEGY_AUTO)
        settle_auto(search);
    if (search->rule.strategy == STRATEGY_AUTO)
        search->model = model_open(&search->arena, &search->pool, &search->taken);
    return search;
}

void search_close(Search *search) {
    pool_close(&search->pool);
    index_set_free(&search->taken);
    arena_free(&search->arena);
    free(search);
}

Strategy search_strategy(const Search *search) {
    return search->rule.strategy;
}

/* Only the first of a batch is worth a long wait. */
static size_t ask_random(Search *search, uint64_t *indices, size_t most) {
    size_t count = 0;
    while (count < most &&
           pool_fill(&search->pool, search->drawn + 1, count ? POOL_BRIEF / most + 1 : POOL_PATIENT)) {
        indices[count] = search->pool.found.items[search->drawn++];
        count += index_set_add(&search->taken, indices[count]);
    }
    return count;
}

static size_t ask_exhaustive(Search *search, uint64_t *indices, size_t most) {
    size_t count = 0;
    uint64_t size = search->pool.size;
    for (uint64_t spent = 0; count < most && search->scanned < size; spent++) {
        if (spent >= POOL_BRIEF && count)
            break;
        /* A long empty stretch at the start: begin elsewhere, or find that there is nothing to begin with. */
        if (spent == POOL_BRIEF && !search->taken.count) {
            count = ask_random(search, indices, 1);
            if (count || size > POOL_PATIENT)
                break;
        }
        indices[count] = search->scanned++;
        count += pool_allows(&search->pool, indices[count]) && index_set_add(&search->taken, indices[count]);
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
        if (search->model) {
            most = parallel && parallel < most ? parallel : most;
            count = model_propose(search->model, indices, most);
        }
        if (!count)
            count = ask_random(search, indices, most);
        qsort(indices, count, sizeof *indices, by_index);
    }
    search->has_ended = !count;
    return count;
}

void search_tell(Search *search, uint64_t index, double time_ns) {
    if (search->model)
        model_learn(search->model, index, time_ns);
    index_set_add(&search->taken, index);
}

double search_progress(const Search *search) {
    if (search->has_ended)
        return 1;
    bool is_exhaustive = search->rule.strategy == STRATEGY_EXHAUSTIVE;
    bool is_counted = pool_is_whole(&search->pool);
    if (is_exhaustive && !is_counted)
        return (double)search->scanned / (double)search->pool.size;
    double total = is_counted ? (double)search->pool.found.count : (double)search->pool.size;
    if (!is_exhaustive)
        total = fmin(total, (double)search->rule.most_evaluations);
    return total > 0 ? fmin((double)search->taken.count / total, 1) : 1;
}
