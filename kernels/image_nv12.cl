/* Converts NV12 to 8-bit RGBA with the integer form of BT.601. The luma plane has one byte per pixel, and the
 * chroma plane has one interleaved U, V pair per 2x2 pixels. Rows are padded to `pitch` pixels, a multiple of
 * 16.
 *
 * PIXELS     1 for the plain kernel; else 4, 8 or 16 pixels that a work-item converts in each of two rows
 * IMAGE      the planes are images
 * STREAMING  use non-temporal stores, except in the plain kernel */
#include "image_store.h"

typedef VECTOR(int, PIXELS) Ints;

/* These work on an int or a vector of ints. A channel has 8 fractional bits, and the constants include the
 * offsets and the rounding. */
#define CHANNEL(sum) min(max(sum, (Ints)0), (Ints)0xFFFF)
#define RGBA(y, u, v)                                                  \
    (CHANNEL(298 * (y) + (409 * (v) - 56992)) >> 8 |                   \
     (CHANNEL(298 * (y) + (34784 - 100 * (u) - 208 * (v))) & 0xFF00) | \
     (CHANNEL(298 * (y) + (516 * (u) - 70688)) & 0xFF00) << 8 | (int)0xFF000000)

#if PIXELS == 1
__kernel void to_rgba(__global int *restrict rgba, __global const uchar *restrict luma,
                      __global const uchar *restrict chroma, uint pitch, uint height) {
    size_t x = get_global_id(0), y = get_global_id(1), pair = y / 2 * pitch + x / 2 * 2;
    if (x < pitch && y < height)
        rgba[y * pitch + x] = RGBA((int)luma[y * pitch + x], (int)chroma[pair], (int)chroma[pair + 1]);
}
#elif defined(IMAGE)
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

/* Each texel has four bytes of a plane, so a work-item takes four pixels from each of two rows. */
__kernel void to_rgba(__global int4 *restrict rgba, __read_only image2d_t luma, __read_only image2d_t chroma,
                      uint pitch, uint height) {
    int x = get_global_id(0), y = 2 * get_global_id(1);
    if (4 * x >= pitch || y >= height)
        return;
    int4 pairs = as_int4(read_imageui(chroma, nearest, (int2)(x, y / 2)));
    UNROLLED_FOR(int row = 0; row < 2; row++) {
        if (y + row < height) {
            int4 light = as_int4(read_imageui(luma, nearest, (int2)(x, y + row)));
            PUT(RGBA(light, pairs.s0022, pairs.s1133), rgba + (size_t)(y + row) * (pitch / 4) + x);
        }
    }
}
#else
typedef VECTOR(uchar, PIXELS) Bytes;

#if PIXELS == 4
#define EACH_U s0022
#define EACH_V s1133
#elif PIXELS == 8
#define EACH_U s00224466
#define EACH_V s11335577
#else
#define EACH_U s0022446688aaccee
#define EACH_V s1133557799bbddff
#endif

__kernel void to_rgba(__global Ints *restrict rgba, __global const Bytes *restrict luma,
                      __global const Bytes *restrict chroma, uint pitch, uint height) {
    uint x = get_global_id(0), y = 2 * get_global_id(1), across = pitch / PIXELS;
    if (x >= across || y >= height)
        return;
    uint at[2] = {y * across + x, min(y + 1, height - 1) * across + x}; /* an odd last row is made twice */
    Ints pairs = VECTOR(convert_int, PIXELS)(chroma[y / 2 * across + x]);
    Bytes rows[2] = {luma[at[0]], luma[at[1]]};
    UNROLLED_FOR(int row = 0; row < 2; row++) {
        Ints light = VECTOR(convert_int, PIXELS)(rows[row]),
             colours = RGBA(light, pairs.EACH_U, pairs.EACH_V);
        PUT(colours, rgba + at[row]);
    }
}
#endif
