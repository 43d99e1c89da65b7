/* y = a x, for a in compressed sparse rows.
 *
 * SHARERS  work-items that share a row
 * UNROLL   entries that each has under way
 * STAGED   the work-group reads all its rows' entries in order, and hands the products over in local memory
 * (after Greathouse and Daga, 2014). `sums` then has UNROLL places for each work-item, and otherwise one */
#include "vectors.h"

#ifdef STAGED
float own_share(__global const uint *restrict starts, __global const uint *restrict columns,
                __global const float *restrict values, __global const float *restrict x, uint rows,
                __local float *products) {
    uint id = get_local_id(0), size = get_local_size(0), row = get_global_id(0) / SHARERS,
         top = row - id / SHARERS;
    uint last = starts[min(top + size / SHARERS, rows)], i = starts[min(row, rows)] + id % SHARERS,
         end = starts[min(row + 1, rows)];
    float sum = 0;
    for (uint first = starts[top]; first < last; first += UNROLL * size) {
        float own[UNROLL];
        UNROLLED_FOR(uint k = 0; k < UNROLL; k++) {
            uint at = min(first + k * size + id, last - 1);
            own[k] = values[at] * x[columns[at]];
        }
        UNROLLED_FOR(uint k = 0; k < UNROLL; k++) {
            products[k * size + id] = own[k];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint stop = min(end, first + UNROLL * size); i < stop; i += SHARERS)
            sum += products[i - first];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sum;
}
#else
float own_share(__global const uint *restrict starts, __global const uint *restrict columns,
                __global const float *restrict values, __global const float *restrict x, uint rows,
                __local float *unused) {
    uint row = get_global_id(0) / SHARERS, i = starts[min(row, rows)] + get_global_id(0) % SHARERS,
         end = starts[min(row + 1, rows)];
    float own[UNROLL], sum = 0;
    UNROLLED_FOR(int k = 0; k < UNROLL; k++) {
        own[k] = 0;
    }
    /* Places past the row's end read an earlier entry, and count for nothing: no branch parts the loads. */
    for (; i < end; i += UNROLL * SHARERS) {
        UNROLLED_FOR(uint k = 0; k < UNROLL; k++) {
            uint at = i + k * SHARERS < end ? i + k * SHARERS : i;
            float product = values[at] * x[columns[at]];
            own[k] += i + k * SHARERS < end ? product : 0;
        }
    }
    UNROLLED_FOR(int k = 0; k < UNROLL; k++) {
        sum += own[k];
    }
    return sum;
}
#endif

__kernel void spmv(__global float *restrict y, __global const uint *restrict starts,
                   __global const uint *restrict columns, __global const float *restrict values,
                   __global const float *restrict x, uint rows, __local float *sums) {
    uint row = get_global_id(0) / SHARERS, lane = get_global_id(0) % SHARERS;
    float sum = own_share(starts, columns, values, x, rows, sums);
#if SHARERS > 1
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = 1; other < SHARERS && lane == 0; other++)
        sum += sums[get_local_id(0) + other];
#endif
    if (lane == 0 && row < rows)
        y[row] = sum;
}
