/* Applies x = sqrt(x * x + step) to each of n numbers, `iterations` times. A bare x = sqrt(x) would converge
 * to 1, so its result would not show how many iterations ran. Arrays are padded to whole work-items.
 *
 * VEC     the vector width of each chain
 * CHAINS  independent chains per work-item */
#include "vectors.h"

typedef VECTOR(float, VEC) Floats;

__kernel void sqrt_chain(__global Floats *restrict y, __global const Floats *restrict x, uint n,
                         uint iterations, float step) {
    uint first = get_global_id(0) * CHAINS;
    if (first * VEC >= n)
        return;
    Floats own[CHAINS];
    UNROLLED_FOR(int chain = 0; chain < CHAINS; chain++) {
        own[chain] = x[first + chain];
    }
    for (uint i = 0; i < iterations; i++) {
        UNROLLED_FOR(int chain = 0; chain < CHAINS; chain++) {
            own[chain] = sqrt(own[chain] * own[chain] + step);
        }
    }
    UNROLLED_FOR(int chain = 0; chain < CHAINS; chain++) {
        y[first + chain] = own[chain];
    }
}
