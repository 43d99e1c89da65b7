/* Reference kernels for suites/signal.lua. They share no code with the tuned kernels. */

__kernel void convolve(__global float *out, __global const float *in, __global const float *weights,
                       int width, int pitch, int window) {
    size_t x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return;
    float sum = 0;
    for (int dy = 0; dy < window; dy++)
        for (int dx = 0; dx < window; dx++)
            sum += weights[dy * window + dx] * in[(y + dy) * pitch + x + dx];
    out[y * width + x] = sum;
}

__kernel void stencil(__global float *out, __global const float *in, float own, float other, int nx, int ny,
                      int nz, int pitch) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= nx)
        return;
#define AT(i, j, k) in[((size_t)clamp(k, 0, nz - 1) * ny + clamp(j, 0, ny - 1)) * pitch + clamp(i, 0, nx - 1)]
    out[((size_t)z * ny + y) * nx + x] =
        own * AT(x, y, z) + other * (AT(x - 1, y, z) + AT(x + 1, y, z) + AT(x, y - 1, z) + AT(x, y + 1, z) +
                                     AT(x, y, z - 1) + AT(x, y, z + 1));
}

/* One whole transform for each work-item, by decimation in frequency, and then put in order. */
__kernel void fft(__global float2 *out, __global const float2 *in, __global const float2 *roots, uint batch,
                  uint length) {
    if (get_global_id(0) >= batch)
        return;
    out += get_global_id(0) * length;
    in += get_global_id(0) * length;
    for (uint i = 0; i < length; i++)
        out[i] = in[i];
    for (uint span = length / 2, step = 1; span; span /= 2, step *= 2) {
        for (uint pair = 0; pair < length / 2; pair++) {
            uint place = pair & (span - 1), i = 2 * pair - place;
            float2 sum = out[i] + out[i + span], rest = out[i] - out[i + span], root = roots[place * step];
            out[i] = sum;
            out[i + span] = (float2)(rest.x * root.x - rest.y * root.y, rest.x * root.y + rest.y * root.x);
        }
    }
    for (uint i = 1, reversed = 0; i < length; i++) {
        uint bit = length / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
        if (i < reversed) {
            float2 held = out[i];
            out[i] = out[reversed];
            out[reversed] = held;
        }
    }
}
