/* y = a x, for row-major a (m x n).
 *
 * VEC   floats in each load
 * ROWS  rows in each work-group, which share the loads of x; 0: the plain kernel, a row for each work-item */
#include "groups.h"
#include "vectors.h"

typedef VECTOR(float, VEC) Floats;

#if ROWS == 0
__kernel void gemv(__global float *y, __global const float *a, __global const float *x, uint m, uint n,
                   __local float *sums) {
    size_t row = get_global_id(0);
    float sum = 0;
    if (row >= m)
        return;
    for (size_t i = 0; i < n; i++)
        sum += a[row * n + i] * x[i];
    y[row] = sum;
}
#else
#define ALIGNED(width, pointer) (*(__global const Floats *)(pointer))
#define ADD_PRODUCTS(FETCH)                                                                   \
    _Pragma("unroll 2") for (uint i = get_local_id(0) * VEC; i + VEC <= n; i += step * VEC) { \
        Floats factors = ALIGNED(VEC, x + i);                                                 \
        UNROLLED_FOR(int r = 0; r < ROWS; r++) {                                              \
            own[r] += FETCH(VEC, rows[r] + i) * factors;                                      \
        }                                                                                     \
    }

__kernel void gemv(__global float *restrict y, __global const float *restrict a,
                   __global const float *restrict x, uint m, uint n, __local float *sums) {
    uint top = get_group_id(0) * ROWS, step = get_local_size(0);
    __global const float *rows[ROWS];
    Floats own[ROWS];
    float totals[ROWS];
    UNROLLED_FOR(int r = 0; r < ROWS; r++) {
        rows[r] = a + (size_t)min(top + r, m - 1) * n;
        own[r] = 0;
    }
    if (n % VEC == 0) {
        ADD_PRODUCTS(ALIGNED)
    } else {
        ADD_PRODUCTS(LOAD)
    }
    UNROLLED_FOR(int r = 0; r < ROWS; r++) {
        totals[r] = SUM_LANES(VEC, own[r]);
    }
    ROLLED_FOR(uint r = 0; r < ROWS; r++) {
        float total = totals[r];
        for (uint i = n / VEC * VEC + get_local_id(0); i < n; i += step)
            total += a[(size_t)min(top + r, m - 1) * n + i] * x[i];
        total = sum_of_group(total, sums + r * step);
        if (get_local_id(0) == 0 && top + r < m)
            y[top + r] = total;
    }
}
#endif
