/* Reference kernels for suites/stream.lua. They share no code with the tuned kernels. */

__kernel void copy(__global float *a, __global const float *b, ulong n) {
    size_t i = get_global_id(0);
    if (i < n)
        a[i] = b[i];
}

__kernel void scale(__global float *a, __global const float *b, float s, ulong n) {
    size_t i = get_global_id(0);
    if (i < n)
        a[i] = s * b[i];
}

__kernel void add(__global float *a, __global const float *b, __global const float *c, ulong n) {
    size_t i = get_global_id(0);
    if (i < n)
        a[i] = b[i] + c[i];
}

__kernel void triad(__global float *a, __global const float *b, __global const float *c, float s, ulong n) {
    size_t i = get_global_id(0);
    if (i < n)
        a[i] = b[i] + s * c[i];
}

__kernel void fill(__global float *a, ulong n) {
    size_t i = get_global_id(0);
    if (i < n)
        a[i] = 1 + ((uint)i * 2654435761U >> 9) * 0x1p-23F;
}
