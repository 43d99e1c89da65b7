/* A width x height grid of pixels of four floats, kept in a buffer or an image. A 1-D grid has a height of 1.
 *
 * IMAGE       the dimensions of the image that holds it; left out for a buffer
 * BUFFERED    a 1-D image made from a buffer, which takes no sampler
 * COMPONENTS  floats in each read: 1 or 4, and from a buffer also 8 or 16
 * ALIGNED     a buffer is read through a vector pointer, in place of vloadN */
#pragma once

#include "image_store.h"

#ifndef IMAGE
#define SOURCE __global const float *restrict
#elif IMAGE == 2
#define SOURCE __read_only image2d_t
#elif defined(BUFFERED)
#define SOURCE __read_only image1d_buffer_t
#else
#define SOURCE __read_only image1d_t
#endif

#ifdef IMAGE
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#if IMAGE == 2
#define TEXEL(source, x, y) read_imagef(source, nearest, (int2)(x, y))
#elif defined(BUFFERED)
#define TEXEL(source, x, y) read_imagef(source, (int)(x))
#else
#define TEXEL(source, x, y) read_imagef(source, nearest, (int)(x))
#endif
#endif

/* The float at `column`, which counts floats. */
#ifdef IMAGE
#define COMPONENT(source, width, column, y) TEXEL(source, column, y).x
#else
#define COMPONENT(source, width, column, y) (source)[4 * (size_t)(width) * (y) + (column)]
#endif

float4 pixel_at(SOURCE source, uint width, size_t x, size_t y) {
#if COMPONENTS == 1
    return (float4)(COMPONENT(source, width, 4 * x, y), COMPONENT(source, width, 4 * x + 1, y),
                    COMPONENT(source, width, 4 * x + 2, y), COMPONENT(source, width, 4 * x + 3, y));
#elif defined(IMAGE)
    return TEXEL(source, x, y);
#elif defined(ALIGNED)
    return ((__global const float4 *)source)[y * width + x];
#else
    return vload4(y * width + x, source);
#endif
}
