/* Copies a grid of pixels to a buffer, in order or from places all over it. image_pixels.h has the defines.
 */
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
        STORE(COMPONENTS, LOAD(COMPONENTS, source + 4 * (row + x)), (float *)pixels);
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

__kernel void at_random(__global float4 *restrict out, SOURCE source, uint width, uint height) {
    size_t x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    uint across = scrambled(y * width + x), down = scrambled(across);
    PUT(pixel_at(source, width, (ulong)across * width >> 32, (ulong)down * height >> 32),
        out + y * width + x);
}
