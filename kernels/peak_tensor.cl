/* NVIDIA's tensor cores, through inline PTX. Each 16x8 tile of d is the sum of `iterations` products of the
 * one 16x16 matrix a and its own 16x8 tile of b: fp16 in, fp32 out. a and d are row-major and b column-major.
 * A warp holds each matrix in the fragments that mma.m16n8k16 prescribes.
 *
 * CHAINS  tiles in each warp */
#include "vectors.h"

enum { WARP = 32, BODY = 16 };

__kernel void tensor(__global float2 *restrict d, __global const uint *restrict a,
                     __global const uint *restrict b, uint iterations) {
    size_t tile = get_global_id(0) / WARP * CHAINS;
    uint row = get_global_id(0) % WARP / 4, pair = get_global_id(0) % 4, at = 8 * row + pair;
    uint a0 = a[at], a1 = a[at + 64], a2 = a[at + 4], a3 = a[at + 68], b0[CHAINS], b1[CHAINS];
    float sums[CHAINS][4];
    UNROLLED_FOR(int chain = 0; chain < CHAINS; chain++) {
        b0[chain] = b[64 * (tile + chain) + at];
        b1[chain] = b[64 * (tile + chain) + at + 4];
        sums[chain][0] = sums[chain][1] = sums[chain][2] = sums[chain][3] = 0;
    }
    ROLLED_FOR(uint left = iterations / BODY; left > 0; left--) {
        UNROLLED_FOR(int i = 0; i < BODY * CHAINS; i++) {
            int chain = i % CHAINS;
            asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, "
                         "%7}, {%8, %9}, {%0, %1, %2, %3};"
                         : "+f"(sums[chain][0]), "+f"(sums[chain][1]), "+f"(sums[chain][2]),
                           "+f"(sums[chain][3])
                         : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0[chain]), "r"(b1[chain]));
        }
    }
    UNROLLED_FOR(int chain = 0; chain < CHAINS; chain++) {
        d[64 * (tile + chain) + 4 * row + pair] = (float2)(sums[chain][0], sums[chain][1]);
        d[64 * (tile + chain) + 4 * row + pair + 32] = (float2)(sums[chain][2], sums[chain][3]);
    }
}
