/* The primes below n by a segmented sieve, as in primes_bits.h. `primes` holds the odd primes to past the
 * root of n, and at least DENSE of them.
 *
 * WORDS  words in each segment
 * GROUP  work-items that share a segment in local memory; left out, each sieves its own in global memory
 * DENSE  so many small primes are struck out a word at a time, and not a bit at a time: a multiple of 8
 * VEC    words at a time, for those
 * TEAM   work-items that share each of the other primes */
#include "primes_bits.h"

/* Counting from bit `first`, the first bit of a multiple of p that is no lower than p's square. */
uint first_to_strike(uint first, uint p) {
    return p * p / 2 >= first ? p * p / 2 - first : p - 1 - (first + p / 2) % p;
}

#ifndef GROUP
__kernel void sieve(__global uint *restrict bits, __global const uint *restrict primes, uint odds) {
    uint word = get_global_id(0) * WORDS, first = 32 * word;
    if (first >= odds)
        return;
    uint length = min(32U * WORDS, odds - first);
    for (uint i = 0; 32 * i < length; i++)
        bits[word + i] = in_range(word + i, odds) & ~(uint)(word + i == 0);
    for (uint i = 0, p = 3; p * p / 2 < first + length; p = primes[++i])
        for (uint bit = first_to_strike(first, p); bit < length; bit += p)
            bits[word + bit / 32] &= ~(1U << bit % 32);
}
#else
typedef VECTOR(uint, VEC) Words;

enum { AT_ONCE = 8 };

#if GROUP == 1
#define STRIKE(word, mask) (*(word) |= (mask))
#else
#define STRIKE(word, mask) atomic_or(word, mask)
#endif

/* Each lane keeps the place of a prime's next multiple in or past its word, and shifts a comb of that prime's
 * spacing there. This strikes out the primes themselves too. */
void strike_dense(__local Words *struck, __global const uint *restrict primes, uint first,
                  bool is_first_pass) {
    uint id = get_local_id(0), p[AT_ONCE], combs[AT_ONCE], advances[AT_ONCE];
    Words places[AT_ONCE];
    UNROLLED_FOR(int k = 0; k < AT_ONCE; k++) {
        p[k] = primes[k];
        combs[k] = 1;
        for (uint bit = p[k]; bit < 32; bit += p[k])
            combs[k] |= 1U << bit;
        advances[k] = 32 * VEC * GROUP % p[k];
        places[k] = p[k] - 1 - (first + p[k] / 2 + 32 * (id * VEC + (Words)(LANES(VEC)))) % p[k];
    }
    for (uint i = id; i < WORDS / VEC; i += GROUP) {
        Words mask = is_first_pass ? (Words)0 : struck[i];
        UNROLLED_FOR(int k = 0; k < AT_ONCE; k++) {
            mask |= places[k] < 32 ? (Words)combs[k] << places[k] : (Words)0;
            places[k] -= advances[k];
            places[k] = min(places[k], places[k] + p[k]); /* one of the two has wrapped around */
        }
        struck[i] = mask;
    }
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
sieve(__global uint *restrict bits, __global const uint *restrict primes, uint odds) {
    __local Words segment[WORDS / VEC];
    __local uint *struck = (__local uint *)segment;
    uint id = get_local_id(0), word = get_global_id(0) / GROUP * WORDS, first = 32 * word;
    uint length = min(32U * WORDS, odds - first);
    for (uint i = 0; i < DENSE; i += AT_ONCE)
        strike_dense(segment, primes + i, first, i == 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) == 0) {
        for (uint i = 0; i < DENSE; i++)
            struck[primes[i] / 64] &= ~(1U << primes[i] / 2 % 32);
        struck[0] |= 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = DENSE + id / TEAM, p; p = primes[i], p * p / 2 < first + length; i += GROUP / TEAM)
        for (uint bit = first_to_strike(first, p) + id % TEAM * p; bit < length; bit += TEAM * p)
            STRIKE(struck + bit / 32, 1U << bit % 32);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = id; i < (length + 31) / 32; i += GROUP)
        bits[word + i] = ~struck[i] & in_range(word + i, odds);
}
#endif
