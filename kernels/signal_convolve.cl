/* Applies a WINDOW x WINDOW filter to a width x height image. The input is larger by WINDOW - 1 in each
 * dimension. The weights are applied as stored, without flipping.
 *
 * ROWS  rows per work-item; they share their loads
 * VEC, ALIGNED and STREAMING are described in rows.h. */
#define LANE float
#include "rows.h"

__kernel void plain(__global float *restrict out, __global const float *restrict in,
                    __constant float *weights, int width, int height, int pitch) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int dy = 0; dy < WINDOW; dy++)
        for (int dx = 0; dx < WINDOW; dx++)
            sum += weights[dy * WINDOW + dx] * in[(y + dy) * pitch + x + dx];
    out[y * width + x] = sum;
}

__kernel void tiled(__global float *restrict out, __global const float *restrict in,
                    __constant float *weights, int width, int height, int pitch) {
    int top = get_global_id(1) * ROWS;
    ROLLED_FOR(int x = get_global_id(0) * VEC; x < width; x += get_global_size(0) * VEC) {
        Lanes sums[ROWS], shifted[WINDOW];
        UNROLLED_FOR(int row = 0; row < ROWS; row++) {
            sums[row] = 0;
        }
        UNROLLED_FOR(int line = 0; line < ROWS + WINDOW - 1; line++) {
            __global const float *from = in + min(top + line, height + WINDOW - 2) * pitch + x;
            if (line >= WINDOW - 1) /* the rows that the next work-item will be the first to read */
                FETCH_AT(from, ROWS * pitch * sizeof(float));
            load_window(shifted, from);
            UNROLLED_FOR(int i = 0; i < WINDOW * ROWS; i++) {
                int dx = i / ROWS, row = i % ROWS, dy = line - row;
                if (dy >= 0 && dy < WINDOW)
                    sums[row] += weights[dy * WINDOW + dx] * shifted[dx];
            }
        }
        /* Without this fast path, clang moves each row's sum into that row's bounds test, and spills every
         * load. */
        if (VEC > 4 && top + ROWS <= height && width % VEC == 0) {
            UNROLLED_FOR(int row = 0; row < ROWS; row++) {
                put_aligned(out + ((top + row) * width + x), sums[row]);
            }
            continue;
        }
        UNROLLED_FOR(int row = 0; row < ROWS; row++) {
            if (top + row < height)
                put(out, (top + row) * width + x, sums[row], width - x);
        }
    }
}
