/* The primes below n are stored as one bit per odd number: bit j of word w stands for 2 (32 w + j) + 1. Only
 * the first `odds` = n / 2 bits are used, and the rest are 0. */
#pragma once

#include "vectors.h"

/* The bits of a word that stand for numbers below n. */
uint in_range(uint word, uint odds) {
    return 32 * word + 32 <= odds ? ~0U : (1U << (odds - 32 * word)) - 1;
}

/* Adds the set bits to `count`. A work-item takes `turns` words, one work-group apart. */
__kernel void count_bits(__global uint *count, __global const uint *restrict bits, uint words, uint turns) {
    __local uint together;
    uint step = get_local_size(0), first = get_group_id(0) * step * turns, own = 0;
    if (get_local_id(0) == 0)
        together = 0;
    for (uint i = first + get_local_id(0), end = min(first + step * turns, words); i < end; i += step) {
        uint word = bits[i]; /* popcount needs OpenCL 1.2 */
        word -= word >> 1 & 0x55555555;
        word = (word & 0x33333333) + (word >> 2 & 0x33333333);
        own += ((word + (word >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&together, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(count, together);
}
