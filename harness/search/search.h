/* Which configurations to measure next. No I/O and no clock: equal seeds and equal times give equal choices.
 */
#pragma once

#include "search/space.h"

typedef enum { STRATEGY_AUTO, STRATEGY_EXHAUSTIVE, STRATEGY_RANDOM } Strategy;

typedef struct {
    Strategy strategy;
    uint64_t seed;
    /* `auto` measures a space whole where it allows no more configurations than this. */
    size_t small_space;
    /* Unless it is exhaustive, the search ends after this many. */
    size_t most_evaluations;
} SearchRule;

typedef struct Search Search;

/* Keeps `space`. */
Search *search_open(const Space *space, SearchRule rule);
void search_close(Search *search);

/* What `auto` became. */
Strategy search_strategy(const Search *search);

/* Writes up to `most` allowed configurations that were never asked for or told before, and returns how many;
 * 0 ends the search. The caller can build `parallel` programs at once, and tells each result before it asks
 * again. */
size_t search_ask(Search *search, uint64_t *indices, size_t most, size_t parallel);
/* NAN for a configuration that failed or was skipped. It need not have been asked for. */
void search_tell(Search *search, uint64_t index, double time_ns);

/* From 0 to 1. */
double search_progress(const Search *search);
