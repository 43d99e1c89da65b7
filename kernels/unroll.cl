/* A 3x3 binomial blur of a width x height image. The input has a border of one pixel.
 *
 * PIXELS    pixels in each work-item
 * STRIDED   1: they lie a row apart, one below the other; 0: side by side
 * UNROLLED  1: the loop over them is unrolled; 0: it stays a loop
 * WHOLE     1: PIXELS divides that side of the image, so no pixel needs a test */

float blur_row(__global const float *restrict row) {
    return row[0] + 2 * row[1] + row[2];
}

__kernel void filter(__global float *restrict out, __global const float *restrict in, uint width,
                     uint height) {
    size_t x = get_global_id(0) * (STRIDED ? 1 : PIXELS), y = get_global_id(1) * (STRIDED ? PIXELS : 1),
           pitch = width + 2;
    if (x >= width || y >= height)
        return;
    in += y * pitch + x;
    out += y * width + x;
#if UNROLLED
#pragma unroll
#else
#pragma unroll 1
#endif
    for (uint k = 0; k < PIXELS; k++) {
        __global const float *below = in + pitch;
        if (WHOLE || (STRIDED ? y + k < height : x + k < width))
            *out = (blur_row(in) + 2 * blur_row(below) + blur_row(below + pitch)) * 0.0625F;
        in += STRIDED ? pitch : 1;
        out += STRIDED ? width : 1;
    }
}
