/* Enlarges a grid of pixels four times by linear interpolation, to width x height. The source columns repeat
 * after PERIOD pixels, because a 1-D image that can be sampled has a small maximum width. image_pixels.h has
 * the other defines.
 *
 * DIMENSIONS  1 or 2
 * SAMPLER     the sampler interpolates; otherwise the kernel does
 * PIXELS      output pixels per work-item: 1, or all 4 between two source columns */
#include "image_pixels.h"

enum { ZOOM = 4, PERIOD = 2048 };

#ifdef SAMPLER
__constant sampler_t blending = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
#endif

float4 between(float4 from, float4 to, uint step) {
    return from + (to - from) * (step % ZOOM * (1.0F / ZOOM));
}

/* Returns the source's value in `column`, interpolated vertically for output row y. */
float4 column_at(SOURCE source, uint columns, uint column, uint y) {
#if DIMENSIONS == 2
    return between(pixel_at(source, columns, column, y / ZOOM),
                   pixel_at(source, columns, column, y / ZOOM + 1), y);
#else
    return pixel_at(source, columns, column, 0);
#endif
}

__kernel void zoom(__global float4 *restrict out, SOURCE source, uint width, uint height, uint columns) {
    uint x = get_global_id(0) * PIXELS, y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    out += (size_t)y * width + x;
#ifdef SAMPLER
    float2 place = (float2)(x % (ZOOM * PERIOD), y) * (1.0F / ZOOM) + 0.5F; /* a pixel's centre is at 0.5 */
#if DIMENSIONS == 2
    PUT(read_imagef(source, blending, place), out);
#else
    PUT(read_imagef(source, blending, place.x), out);
#endif
#else
    uint column = x / ZOOM % PERIOD;
    float4 left = column_at(source, columns, column, y), right = column_at(source, columns, column + 1, y);
    UNROLLED_FOR(uint k = 0; k < PIXELS; k++) {
        if (x + k < width)
            PUT(between(left, right, x + k), out + k);
    }
#endif
}
