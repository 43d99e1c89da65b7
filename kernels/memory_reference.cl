/* The answers of suites/memory.lua, written plainly and with no code of the tuned kernels. */

__kernel void move(__global float *y, __global const float *x, uint n, uint stride, uint from, uint to) {
    size_t i = get_global_id(0);
    if (i < n)
        y[to + i] = x[from + stride * i];
}
