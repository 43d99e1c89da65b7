/* Each of n numbers goes through x = sqrt(x * x + step), `iterations` times. A bare x = sqrt(x) would settle
 * at 1, and prove nothing about how often it ran. Arrays are padded to whole work-items.
 *
 * VEC     numbers in each chain
 * CHAINS  independent chains in each work-item */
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
