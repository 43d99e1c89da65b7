#include "search/rng.h"

/* SplitMix64 (Steele, Lea and Flood): the output at `step` of the stream `seed`. */
static uint64_t split_mix(uint64_t seed, uint64_t step) {
    uint64_t bits = seed + (step + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint64_t rng_bits(Rng *rng) {
    return split_mix(rng->seed, rng->draws++);
}

uint64_t rng_below(Rng *rng, uint64_t count) {
    return rng_bits(rng) % count;
}

double rng_fraction(Rng *rng) {
    return (double)(rng_bits(rng) >> 11) * 0x1p-53;
}

/* A Feistel network permutes the numbers of twice `half_bits` bits. Repeating it until the result is below
 * `count` (cycle walking) permutes the numbers below `count`. */
uint64_t rng_shuffled(uint64_t key, uint64_t count, uint64_t position) {
    constexpr uint64_t ROUNDS = 6;
    unsigned half_bits = 2;
    while (half_bits < 32 && count >> (2 * half_bits))
        half_bits++;
    uint64_t mask = (UINT64_C(1) << half_bits) - 1;
    do {
        uint64_t left = position >> half_bits;
        uint64_t right = position & mask;
        for (uint64_t round = 0; round < ROUNDS; round++) {
            uint64_t mixed = left ^ (split_mix(key, right * ROUNDS + round) & mask);
            left = right;
            right = mixed;
        }
        position = left << half_bits | right;
    } while (position >= count);
    return position;
}
