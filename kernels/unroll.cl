/* Applies a 3x3 binomial blur to a width x height image. The input has a border of one pixel.
 *
 * PIXELS    pixels per work-item
 * STRIDED   1 if a work-item's pixels run down a column, 0 if they run along a row
 * UNROLLED  1 if the loop over those pixels is unrolled, 0 if it is not
 * WHOLE     1 if PIXELS divides that side of the image, so the loop needs no bounds test */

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
