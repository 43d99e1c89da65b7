/* Copies a grid of pixels to a buffer, in order or from random positions. image_pixels.h has the other
 * defines.
 *
 * AHEAD  on a CPU, prefetch the random pixel of the work-item this many positions later */
#include "image_pixels.h"

__kernel void in_order(__global float4 *restrict out, SOURCE source, uint width, uint height) {
    size_t y = get_global_id(1), row = y * width;
#if COMPONENTS == 1
    size_t column = get_global_id(0);
    if (column < 4 * width && y < height)
        ((__global float *)(out + row))[column] = COMPONENT(source, width, column, y);
#else
    enum { PIXELS = COMPONENTS / 4 };
    size_t x = get_global_id(0) * PIXELS;
    if (y >= height)
        return;
#if COMPONENTS > 4
    if (x + PIXELS <= width) {
        float4 pixels[PIXELS];
        STORE(COMPONENTS, VLOAD(COMPONENTS, source + 4 * (row + x)), (float *)pixels);
        UNROLLED_FOR(int k = 0; k < PIXELS; k++) {
            PUT(pixels[k], out + row + x + k);
        }
        return;
    }
#endif
    for (int k = 0; k < PIXELS && x + k < width; k++)
        PUT(pixel_at(source, width, x + k, y), out + row + x + k);
#endif
}

uint scrambled(uint word) {
    word *= 2654435761U;
    return (word ^ word >> 15) * 2246822519U;
}

uint2 place_of(uint index, uint width, uint height) {
    uint across = scrambled(index), down = scrambled(across);
    return (uint2)((ulong)across * width >> 32, (ulong)down * height >> 32);
}

__kernel void at_random(__global float4 *restrict out, SOURCE source, uint width, uint height) {
    size_t x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
#ifdef AHEAD
    uint2 later = place_of(y * width + x + AHEAD, width, height);
    FETCH_AT(source, sizeof(float4) * ((size_t)later.y * width + later.x));
#endif
    uint2 place = place_of(y * width + x, width, height);
    PUT(pixel_at(source, width, place.x, place.y), out + y * width + x);
}
