/* Decides which configurations to measure next. It has no I/O and no clock, so equal seeds and equal times
 * give equal choices. */
#pragma once

#include "search/space.h"

typedef enum : uint8_t { STRATEGY_AUTO, STRATEGY_EXHAUSTIVE, STRATEGY_RANDOM } Strategy;

typedef struct {
    Strategy strategy;
    uint64_t seed;
    /* `auto` becomes exhaustive where the space allows at most this many configurations. */
    size_t small_space;
    /* A search that is not exhaustive ends after this many configurations. */
    size_t most_evaluations;
} SearchRule;

typedef struct Search Search;

/* Keeps `space`. */
[[nodiscard]] Search *search_open(const Space *space, SearchRule rule);
void search_close(Search *search);

/* Returns the rule's strategy, or STRATEGY_EXHAUSTIVE where `auto` found a small space. */
Strategy search_strategy(const Search *search);

/* Writes up to `most` allowed configurations that were never asked for or told before, and returns how many;
 * 0 ends the search. The caller can build `parallel` programs at once, and tells each result before it asks
 * again. */
size_t search_ask(Search *search, uint64_t *indices, size_t most, size_t parallel);
/* Reports a configuration's time, which is NAN if it failed or was skipped. It need not have been asked for.
 */
void search_tell(Search *search, uint64_t index, double time_ns);

/* Returns the fraction of the search that is done, from 0 to 1. */
double search_progress(const Search *search);
