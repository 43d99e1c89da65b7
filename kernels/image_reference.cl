/* Reference kernels for suites/image.lua. They share no code with the tuned kernels.
 *
 * IMAGE       the source is an image of this many dimensions; with BUFFERED, over a buffer
 * COMPONENTS  floats in each of its texels */

#ifdef IMAGE
__constant sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#if defined(BUFFERED)
#define SOURCE __read_only image1d_buffer_t source
#define TEXEL(x, y) read_imagef(source, (int)(x))
#elif IMAGE == 1
#define SOURCE __read_only image1d_t source
#define TEXEL(x, y) read_imagef(source, NEAREST, (int)(x))
#else
#define SOURCE __read_only image2d_t source
#define TEXEL(x, y) read_imagef(source, NEAREST, (int2)(x, y))
#endif
#if COMPONENTS == 1
#define PIXEL(column, row, pitch)                                                                           \
    (float4)(TEXEL(4 * (column), row).s0, TEXEL(4 * (column) + 1, row).s0, TEXEL(4 * (column) + 2, row).s0, \
             TEXEL(4 * (column) + 3, row).s0)
#else
#define PIXEL(column, row, pitch) TEXEL(column, row)
#endif
#define PLANE __read_only image2d_t
#define FOUR_BYTES(plane, column, row) convert_int4(read_imageui(plane, NEAREST, (int2)(column, row)))
#else
#define SOURCE __global const float4 *source
#define PIXEL(column, row, pitch) source[(size_t)(row) * (pitch) + (column)]
#define PLANE __global const uchar4 *
#define FOUR_BYTES(plane, column, row) convert_int4(plane[(size_t)(row) * (pitch / 4) + (column)])
#endif

__kernel void in_order(__global float4 *out, SOURCE, uint width, uint height) {
    uint x = get_global_id(0), y = get_global_id(1);
    if (x < width)
        out[(size_t)y * width + x] = PIXEL(x, y, width);
}

uint scrambled(uint word) {
    word *= 2654435761U;
    return (word ^ word >> 15) * 2246822519U;
}

__kernel void at_random(__global float4 *out, SOURCE, uint width, uint height) {
    uint x = get_global_id(0), y = get_global_id(1), across = scrambled(y * width + x);
    uint column = (ulong)across * width >> 32, row = (ulong)scrambled(across) * height >> 32;
    if (x < width)
        out[(size_t)y * width + x] = PIXEL(column, row, width);
}

__kernel void zoom(__global float4 *out, SOURCE, uint width, uint height, uint columns) {
    uint x = get_global_id(0), y = get_global_id(1), column = x / 4 % 2048, row = y / 4;
    if (x >= width)
        return;
    float across = x % 4 / 4.0F, down = y % 4 / 4.0F;
    float4 pixel = (1 - across) * PIXEL(column, row, columns) + across * PIXEL(column + 1, row, columns);
    if (down > 0)
        pixel = (1 - down) * pixel + down * ((1 - across) * PIXEL(column, row + 1, columns) +
                                             across * PIXEL(column + 1, row + 1, columns));
    out[(size_t)y * width + x] = pixel;
}

uint4 channel(int4 sum) {
    return convert_uint4(clamp((sum + 128) >> 8, 0, 255));
}

/* Four pixels for each work-item. */
__kernel void to_rgba(__global uint4 *rgba, PLANE luma, PLANE chroma, uint pitch, uint height) {
    uint x = get_global_id(0), y = get_global_id(1);
    if (x >= pitch / 4)
        return;
    int4 light = 298 * (FOUR_BYTES(luma, x, y) - 16), pairs = FOUR_BYTES(chroma, x, y / 2) - 128;
    int4 blue = pairs.s0022, red = pairs.s1133;
    rgba[(size_t)y * (pitch / 4) + x] = channel(light + 409 * red) |
                                        channel(light - 100 * blue - 208 * red) << 8 |
                                        channel(light + 516 * blue) << 16 | 0xFF000000U;
}
