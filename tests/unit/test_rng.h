/* Seeded random numbers for tests, the same on every machine. */
#pragma once

#include <math.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} TestRng;

/* Returns a number strictly between `least` and `most`, from the top bits of Knuth's 64-bit congruential
 * generator. */
static inline double test_rng_between(TestRng *rng, double least, double most) {
    rng->state = rng->state * 6364136223846793005U + 1442695040888963407U;
    return least + (most - least) * ((double)(rng->state >> 24) + 0.5) / 0x1p40;
}

static inline double test_rng_normal(TestRng *rng) {
    double radius = sqrt(-2 * log(test_rng_between(rng, 0, 1)));
    return radius * cos(test_rng_between(rng, 0, 2 * M_PI));
}

/* Student's distribution, by Bailey's polar method. */
static inline double test_rng_student(TestRng *rng, double freedom) {
    double radius = sqrt(freedom * (pow(test_rng_between(rng, 0, 1), -2 / freedom) - 1));
    return radius * cos(test_rng_between(rng, 0, 2 * M_PI));
}
