/* Computes the distance from each pixel to the nearest centre, in the five dimensions x, y, red, green and
 * blue.
 *
 * `expanded` uses |p - c|^2 = |p|^2 - 2 p.c + |c|^2. `prepare` precomputes each centre's terms, and y is the
 * same along a row, so each pixel and centre take four multiply-adds. The result is exact while all terms
 * stay below 2^24.
 *
 * CHAINS    adjacent vectors of VEC pixels per work-item
 * CONSTANT  the terms are in constant memory, which a GPU may read without using a register */
#define LANE float
#include "rows.h"

typedef VECTOR(uint, VEC) Pixels;

#ifdef CONSTANT
#define TERMS __constant
#else
#define TERMS __global const
#endif

#define FOR_CHAINS(statement)                  \
    UNROLLED_FOR(int i = 0; i < CHAINS; i++) { \
        statement;                             \
    }
#define CHANNEL(pixels, k) VECTOR(convert_float, VEC)(VECTOR(as_int, VEC)((pixels) >> 8 * (k) & 255))

__kernel void plain(__global float *restrict out, __global const uchar4 *restrict pixels,
                    __global const float *restrict centres, int count, int width, int height, int pitch) {
    int x = get_global_id(0) % pitch, y = get_global_id(0) / pitch;
    if (x >= width || y >= height)
        return;
    uchar4 colour = pixels[y * pitch + x];
    float point[5] = {x, y, colour.s0, colour.s1, colour.s2}, nearest = INFINITY;
    for (int k = 0; k < count; k++) {
        float squared = 0;
        for (int axis = 0; axis < 5; axis++)
            squared += (point[axis] - centres[5 * k + axis]) * (point[axis] - centres[5 * k + axis]);
        nearest = fmin(nearest, squared);
    }
    out[y * width + x] = sqrt(nearest);
}

/* Stores each centre's terms in the order -2 x, -2 red, -2 green, -2 blue, -2 y, |c|^2. */
__kernel void prepare(__global float8 *restrict terms, __global const float *restrict centres, int count) {
    int k = get_global_id(0);
    if (k >= count)
        return;
    __global const float *c = centres + 5 * k;
    float squared = c[0] * c[0] + c[1] * c[1] + c[2] * c[2] + c[3] * c[3] + c[4] * c[4];
    terms[k] = (float8)(-2 * c[0], -2 * c[2], -2 * c[3], -2 * c[4], -2 * c[1], squared, 0, 0);
}

__kernel void expanded(__global float *restrict out, __global const uchar4 *restrict pixels,
                       TERMS float4 *restrict terms, int count, int width, int height, int pitch) {
    uint id = get_global_id(0), across = (width + VEC * CHAINS - 1) / (VEC * CHAINS);
    int left = id % across * (VEC * CHAINS), y = min((int)(id / across), height - 1);
    Lanes x[CHAINS], red[CHAINS], green[CHAINS], blue[CHAINS], nearest[CHAINS];
    UNROLLED_FOR(int i = 0; i < CHAINS; i++) {
        Pixels packed = *(__global const Pixels *)(pixels + y * pitch + min(left + i * VEC, pitch - VEC));
        x[i] = (float)(left + i * VEC) + (Lanes)(LANES(VEC));
        red[i] = CHANNEL(packed, 0), green[i] = CHANNEL(packed, 1), blue[i] = CHANNEL(packed, 2);
        nearest[i] = INFINITY;
    }
    float row = y;
    _Pragma("unroll 4") for (int k = 0; k < count; k++) {
        float4 factors = terms[2 * k];
        float2 rest = ((TERMS float2 *)terms)[4 * k + 2];
        Lanes partial[CHAINS], base = rest.s0 * row + rest.s1;
        FOR_CHAINS(partial[i] = base + factors.s0 * x[i])
        FOR_CHAINS(partial[i] += factors.s1 * red[i])
        FOR_CHAINS(partial[i] += factors.s2 * green[i])
        FOR_CHAINS(partial[i] += factors.s3 * blue[i])
        FOR_CHAINS(nearest[i] = LESSER(nearest[i], partial[i]))
    }
    if (id / across >= height)
        return;
    UNROLLED_FOR(int i = 0; i < CHAINS; i++) {
        Lanes own = row * row + x[i] * x[i] + red[i] * red[i] + green[i] * green[i] + blue[i] * blue[i];
        put(out, y * width + left + i * VEC, sqrt(nearest[i] + own), width - left - i * VEC);
    }
}
