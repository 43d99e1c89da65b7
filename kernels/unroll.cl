/* A 3x3 binomial blur of a width x height image. The input has a border of one pixel.
 *
 * PIXELS    pixels of one row in each work-item
 * STRIDED   1: they lie a row of work-items apart; 0: side by side
 * UNROLLED  1: the loop over them is unrolled; 0: it stays a loop
 * WHOLE     1: PIXELS divides the width, so no pixel needs a test */

float blur_row(__global const float *restrict row) {
    return row[0] + 2 * row[1] + row[2];
}

__kernel void filter(__global float *restrict out, __global const float *restrict in, uint width,
                     uint height) {
    size_t item = get_global_id(0), y = get_global_id(1), items = (width + PIXELS - 1) / PIXELS,
           pitch = width + 2;
    if (item >= items || y >= height)
        return;
#if UNROLLED
#pragma unroll
#else
#pragma unroll 1
#endif
    for (uint k = 0; k < PIXELS; k++) {
        size_t x = STRIDED ? item + k * items : item * PIXELS + k;
        __global const float *corner = in + y * pitch + x;
        if (WHOLE || x < width)
            out[y * width + x] =
                (blur_row(corner) + 2 * blur_row(corner + pitch) + blur_row(corner + 2 * pitch)) * 0.0625F;
    }
}
