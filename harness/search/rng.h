/* Seeded random numbers that are the same on every machine. */
#pragma once

#include <stdint.h>

/* Starts as {.seed = SEED}. */
typedef struct {
    uint64_t seed, draws;
} Rng;

uint64_t rng_bits(Rng *rng);
/* Returns a number from 0 to count - 1. Needs count >= 1. */
uint64_t rng_below(Rng *rng, uint64_t count);
/* Returns a number that is at least 0 and less than 1. */
double rng_fraction(Rng *rng);

/* Returns the item at `position` in a permutation of the numbers below `count`. `key` chooses the
 * permutation, which is never stored. */
uint64_t rng_shuffled(uint64_t key, uint64_t count, uint64_t position);
