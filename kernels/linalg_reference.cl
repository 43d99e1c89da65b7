/* Reference kernels for suites/linalg.lua. They share no code with the tuned kernels.
 *
 * DOUBLES  gemm is in double precision */

#ifdef DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
typedef double8 Reals;
#else
typedef float Real;
typedef float8 Reals;
#endif

/* Eight neighbours in a row for each work-item. */
__kernel void gemm(__global Real *c, __global const Real *a, __global const Real *b, uint n, uint k) {
    size_t first = 8 * get_global_id(0), row = get_global_id(1);
    if (first + 8 <= n) {
        Reals sums = 0;
        for (size_t i = 0; i < k; i++)
            sums += a[row * k + i] * vload8(0, b + i * n + first);
        vstore8(sums, 0, c + row * n + first);
        return;
    }
    for (size_t column = first; column < n; column++) {
        Real sum = 0;
        for (size_t i = 0; i < k; i++)
            sum += a[row * k + i] * b[i * n + column];
        c[row * n + column] = sum;
    }
}

__kernel void gemv(__global float *y, __global const float *a, __global const float *x, uint m, uint n) {
    size_t row = get_global_id(0);
    if (row >= m)
        return;
    float sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[row * n + i] * x[i];
    y[row] = sum;
}

__kernel void transpose(__global float *to, __global const float *from, uint width, uint height) {
    size_t y = get_global_id(0), x = get_global_id(1);
    if (x < width && y < height)
        to[x * height + y] = from[y * width + x];
}

__kernel void spmv(__global float *y, __global const uint *starts, __global const uint *columns,
                   __global const float *values, __global const float *x, uint rows) {
    size_t row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0;
    for (uint i = starts[row]; i < starts[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}
