/* Reference kernels for suites/memory.lua. They share no code with the tuned kernels. */

__kernel void move(__global float *y, __global const float *x, uint n, uint stride, uint from, uint to) {
    size_t i = get_global_id(0);
    if (i < n)
        y[to + i] = x[from + stride * i];
}
