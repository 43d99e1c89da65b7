/* Finds the primes below n with a segmented sieve, in the format of primes_bits.h. `primes` holds at least
 * DENSE odd primes, and extends beyond the square root of n.
 *
 * WORDS  words per segment
 * GROUP  work-items that share a segment in local memory; without it, each sieves its own in global memory
 * DENSE  how many small primes are crossed out a word at a time, not a bit at a time; a multiple of 8
 * VEC    words per step for those small primes
 * TEAM   work-items that share each of the larger primes */
#include "primes_bits.h"

/* Returns the offset from bit `first` to the next odd multiple of p that is at least p * p. */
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

/* Crosses out the multiples of AT_ONCE small primes. combs[k] has every p-th bit set. Each lane tracks the
 * offset from its word to the prime's next multiple, and shifts that pattern there. This also crosses out the
 * primes themselves, which the caller restores. */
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
