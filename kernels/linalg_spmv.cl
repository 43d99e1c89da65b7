/* Computes y = a x, where `a` is in compressed sparse row (CSR) format.
 *
 * SHARERS  work-items per row
 * UNROLL   entries that each work-item loads at once
 * BLOCK    rows per work-item in the CPU variant, which ignores the other two. It multiplies all entries of
 *          its rows in one loop and then sums each row, so that rows of usual length need no branch on their
 *          length. */
#include "vectors.h"

#ifdef BLOCK
enum { USUAL = 64, ROOM = 48 * BLOCK };

/* `volatile` keeps these as scalar loads, because a gather instruction is slower on most CPUs. */
#define X(at) ((volatile __global const float *)x)[columns[at]]
#define GATHERED(at) (float4)(X(at), X((at) + 1), X((at) + 2), X((at) + 3))

__kernel void spmv(__global float *restrict y, __global const uint *restrict starts,
                   __global const uint *restrict columns, __global const float *restrict values,
                   __global const float *restrict x, uint rows, __local float *sums) {
    float products[ROOM + USUAL];
    size_t row = get_global_id(0) * BLOCK, last = min(row + BLOCK, (size_t)rows);
    if (row >= rows)
        return;
    size_t first = starts[row], end = min((size_t)starts[last], first + ROOM), i = first;
    ROLLED_FOR(; i + 16 <= end; i += 16) {
        FETCH_AHEAD(columns + i);
        FETCH_AHEAD(values + i);
        UNROLLED_FOR(size_t k = i; k < i + 16; k += 4) {
            vstore4(vload4(0, values + k) * GATHERED(k), 0, products + (k - first));
        }
    }
    for (; i < end; i++)
        products[i - first] = values[i] * x[columns[i]];
    for (; row < last; row++) {
        size_t start = min((size_t)starts[row], end);
        int length = min(min((size_t)starts[row + 1], end) - start, (size_t)USUAL);
        float16 own = 0;
        UNROLLED_FOR(int k = 0; k < USUAL; k += 16) {
            own += (int16)(LANES_16) + k < length ? vload16(0, products + (start - first) + k) : 0;
        }
        float sum = SUM_16(own);
        for (i = starts[row] + length; i < starts[row + 1]; i++)
            sum += values[i] * x[columns[i]];
        y[row] = sum;
    }
}
#else
__kernel void spmv(__global float *restrict y, __global const uint *restrict starts,
                   __global const uint *restrict columns, __global const float *restrict values,
                   __global const float *restrict x, uint rows, __local float *sums) {
    uint row = get_global_id(0) / SHARERS, lane = get_global_id(0) % SHARERS;
    uint first = row < rows ? starts[row] : 0, end = row < rows ? starts[row + 1] : 0;
    float own[UNROLL], sum = 0;
    UNROLLED_FOR(int k = 0; k < UNROLL; k++) {
        own[k] = 0;
    }
    /* Positions beyond the row's end reread an earlier entry and add 0, so that there is no branch between
     * the loads. */
    for (uint i = first + lane; i < end; i += UNROLL * SHARERS) {
        UNROLLED_FOR(uint k = 0; k < UNROLL; k++) {
            uint at = i + k * SHARERS < end ? i + k * SHARERS : i;
            float product = values[at] * x[columns[at]];
            own[k] += i + k * SHARERS < end ? product : 0;
        }
    }
    UNROLLED_FOR(int k = 0; k < UNROLL; k++) {
        sum += own[k];
    }
#if SHARERS > 1
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = 1; other < SHARERS && lane == 0; other++)
        sum += sums[get_local_id(0) + other];
#endif
    if (lane == 0 && row < rows)
        y[row] = sum;
}
#endif
