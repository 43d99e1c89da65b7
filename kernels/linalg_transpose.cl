/* Transposes `from`, which has `height` rows of `width` floats, into `to`.
 *
 * TILE       if above 0, a work-group of TILE x ROWS transposes one TILE x TILE square in local memory
 * VEC        if TILE is 0, a work-item transposes a column of ROWS squares of VEC x VEC in registers
 * STREAMING  the register variant uses non-temporal stores */
#include "vectors.h"

#if TILE
__kernel void transpose(__global float *restrict to, __global const float *restrict from, uint width,
                        uint height) {
    __local float square[TILE][TILE + 1];
    uint x = get_local_id(0), y = get_local_id(1), top = get_group_id(0) * TILE,
         left = get_group_id(1) * TILE;
    float own[TILE / ROWS];
    from += (size_t)(top + y) * width + left + x;
    to += (size_t)(left + y) * height + top + x;
    UNROLLED_FOR(uint i = 0; i < TILE; i += ROWS) {
        own[i / ROWS] = top + y + i < height && left + x < width ? from[i * width] : 0;
    }
    UNROLLED_FOR(uint i = 0; i < TILE; i += ROWS) {
        square[y + i][x] = own[i / ROWS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR(uint i = 0; i < TILE; i += ROWS) {
        if (left + y + i < width && top + x < height)
            to[i * height] = square[x][y + i];
    }
}
#else
typedef VECTOR(float, VEC) Floats;

__kernel void transpose(__global float *restrict to, __global const float *restrict from, uint width,
                        uint height) {
    size_t left = get_global_id(0) * VEC;
    ROLLED_FOR(size_t square = 0; square < ROWS; square++) {
        size_t top = (get_global_id(1) * ROWS + square) * VEC;
#if VEC > 1
        if (left + VEC <= width && top + VEC <= height) {
            Floats rows[VEC], next[VEC];
            UNROLLED_FOR(int r = 0; r < VEC; r++) {
                rows[r] = LOAD(VEC, from + (top + r) * width + left);
            }
            /* Separating the even lanes from the odd ones, log2(VEC) times, transposes the square. */
            UNROLLED_FOR(int round = 1; round < VEC; round *= 2) {
                UNROLLED_FOR(int r = 0; r < VEC / 2; r++) {
                    next[r] = (Floats)(rows[2 * r].even, rows[2 * r + 1].even);
                    next[r + VEC / 2] = (Floats)(rows[2 * r].odd, rows[2 * r + 1].odd);
                }
                UNROLLED_FOR(int r = 0; r < VEC; r++) {
                    rows[r] = next[r];
                }
            }
#ifdef STREAMING
            if (height % VEC == 0) {
                UNROLLED_FOR(int r = 0; r < VEC; r++) {
                    STORE_PAST_CACHE(rows[r], (__global Floats *)(to + (left + r) * height + top));
                }
                continue;
            }
#endif
            UNROLLED_FOR(int r = 0; r < VEC; r++) {
                STORE(VEC, rows[r], to + (left + r) * height + top);
            }
            continue;
        }
#endif
        ROLLED_FOR(size_t i = 0; i < VEC * VEC; i++) {
            size_t row = top + i / VEC, column = left + i % VEC;
            if (row < height && column < width)
                to[column * height + row] = from[row * width + column];
        }
    }
}
#endif
