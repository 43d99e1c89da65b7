/* Finds the primes below n by trial division, in the format of primes_bits.h. A work-item tests the 32
 * numbers of one word.
 *
 * BLOCKS  blocks of 16 divisors that are tested before each early exit; without it, the kernel uses % */
#include "primes_bits.h"

#ifdef BLOCKS
/* Tests divisibility by 16 odd primes with one multiplication each. Modulo 2^32, a multiple of p times p's
 * inverse gives the quotient, and any other number gives more than the largest possible quotient. Subtracting
 * 2 makes the quotient 1 wrap around, so p itself does not count as a multiple. */
int16 divides(uint number, uint16 inverses, uint16 bounds) {
    return number * inverses - 2 < bounds;
}

bool any_lane(int16 lanes) {
    int8 eight = lanes.lo | lanes.hi;
    int4 four = eight.lo | eight.hi;
    return (four.x | four.y | four.z | four.w) != 0;
}
#endif

/* The tables hold the odd primes beyond the square root of n, padded to whole groups of BLOCKS blocks. */
__kernel void trial(__global uint *restrict bits, __global const uint *restrict primes,
                    __global const uint16 *restrict inverses, __global const uint16 *restrict bounds,
                    uint odds) {
    uint word = get_global_id(0), first = 64 * word + 1, alive = 0;
    if (32 * word >= odds)
        return;
#ifdef BLOCKS
    /* The first block rules out most numbers. The long loop visits only those that remain, so that the lanes
     * of a GPU run it together. */
    for (uint j = 0; j < 32; j++)
        alive |= (uint)!any_lane(divides(first + 2 * j, inverses[0], bounds[0])) << j;
    for (uint left = alive &= in_range(word, odds); left; left &= left - 1) {
        uint j = 31 - clz(left & -left), number = first + 2 * j;
        for (uint block = 1; primes[16 * block] * primes[16 * block] <= number; block += BLOCKS) {
            int16 hits = 0;
            UNROLLED_FOR(int k = 0; k < BLOCKS; k++) {
                hits |= divides(number, inverses[block + k], bounds[block + k]);
            }
            if (any_lane(hits)) {
                alive ^= 1U << j;
                break;
            }
        }
    }
#else
    for (uint j = 0; j < 32; j++) {
        uint number = first + 2 * j, i = 0;
        while (primes[i] * primes[i] <= number && number % primes[i] != 0)
            i++;
        alive |= (uint)(primes[i] * primes[i] > number) << j;
    }
#endif
    bits[word] = alive & in_range(word, odds) & ~(uint)(word == 0);
}
