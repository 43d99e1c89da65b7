/* Seeded random numbers that are the same on every machine. */
#pragma once

#include <stdint.h>

/* Starts as {seed}. */
typedef struct {
    uint64_t seed, throws;
} Rng;

uint64_t rng_bits(Rng *rng);
/* Needs count >= 1. */
uint64_t rng_below(Rng *rng, uint64_t count);
/* At least 0 and less than 1. */
double rng_fraction(Rng *rng);

/* The item at `position` of the numbers below `count`, in an order that `key` chooses. Nothing is stored. */
uint64_t rng_shuffled(uint64_t key, uint64_t count, uint64_t position);
