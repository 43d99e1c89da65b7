/* c = a b, for row-major a (m x k), b (k x n) and c (m x n), without local memory.
 *
 * REAL  float or double
 * VEC   numbers in a vector
 * TM    rows of c in each work-item
 * TN    columns of c in each work-item; a multiple of VEC */
#include "vectors.h"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef VECTOR(REAL, VEC) Reals;
enum { VECTORS = TN / VEC };

#if TM * TN == 1
__kernel void plain(__global REAL *c, __global const REAL *a, __global const REAL *b, uint m, uint n,
                    uint k) {
    size_t column = get_global_id(0), row = get_global_id(1);
    REAL sum = 0;
    if (row >= m || column >= n)
        return;
    for (size_t i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}
#else
/* Copies b into panels of TN columns, so that each panel can be read sequentially. Each work-item copies one
 * row. */
__kernel void pack(__global Reals *restrict panels, __global const REAL *restrict b, uint n, uint k) {
    size_t row = get_global_id(0);
    if (row >= k)
        return;
    for (size_t column = 0; column < (n + TN - 1) / TN * TN; column += VEC) {
        __global Reals *to = panels + (column / TN * k + row) * VECTORS + column % TN / VEC;
        if (column + VEC <= n)
            *to = LOAD(VEC, b + row * n + column);
        else
            for (uint lane = 0; lane < VEC; lane++)
                ((__global REAL *)to)[lane] = column + lane < n ? b[row * n + column + lane] : 0;
    }
}

/* Neighbouring work-items read the same panel, so it stays in the cache. */
__kernel void in_registers(__global REAL *restrict c, __global const REAL *restrict a,
                           __global const Reals *restrict panels, uint m, uint n, uint k) {
    size_t top = get_global_id(0) * TM, left = get_global_id(1) * TN;
    if (top >= m || left >= n)
        return;
    __global const Reals *panel = panels + get_global_id(1) * k * VECTORS;
    __global const REAL *rows[TM];
    Reals sums[TM][VECTORS];
    UNROLLED_FOR(int r = 0; r < TM; r++) {
        rows[r] = a + (top + r < m ? top + r : top) * k;
        UNROLLED_FOR(int v = 0; v < VECTORS; v++) {
            sums[r][v] = 0;
        }
    }
    for (size_t i = 0; i < k; i++) {
        UNROLLED_FOR(int r = 0; r < TM; r++) {
            UNROLLED_FOR(int v = 0; v < VECTORS; v++) {
                sums[r][v] += rows[r][i] * panel[i * VECTORS + v];
            }
        }
    }
    Reals results[TM][VECTORS]; /* a copy, since a variable index would spill `sums` */
    UNROLLED_FOR(int i = 0; i < TM * VECTORS; i++) {
        results[i / VECTORS][i % VECTORS] = sums[i / VECTORS][i % VECTORS];
    }
    ROLLED_FOR(size_t r = 0; r < TM && top + r < m; r++) {
        __global REAL *row = c + (top + r) * n + left;
        if (left + TN <= n)
            for (int v = 0; v < VECTORS; v++)
                STORE(VEC, results[r][v], row + v * VEC);
        else
            ROLLED_FOR(size_t column = 0; left + column < n; column++)
        row[column] = ((REAL *)results[r])[column];
    }
}
#endif
