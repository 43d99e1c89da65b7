/* Reference kernels for suites/unroll.lua. They share no code with the tuned kernels. */

__kernel void blur(__global float *out, __global const float *in, uint width, uint height) {
    size_t x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    float sum = 0;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
            sum += (1 + dy % 2) * (1 + dx % 2) * in[(y + dy) * (width + 2) + x + dx];
    out[y * width + x] = sum / 16;
}
