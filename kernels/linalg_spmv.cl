/* y = a x, for a in compressed sparse rows.
 *
 * SHARERS  work-items that share a row
 * UNROLL   entries that each has under way */
#include "vectors.h"

__kernel void spmv(__global float *restrict y, __global const uint *restrict starts,
                   __global const uint *restrict columns, __global const float *restrict values,
                   __global const float *restrict x, uint rows, __local float *sums) {
    uint row = get_global_id(0) / SHARERS, lane = get_global_id(0) % SHARERS;
    uint first = row < rows ? starts[row] : 0, end = row < rows ? starts[row + 1] : 0;
    float own[UNROLL], sum = 0;
    UNROLLED_FOR(int k = 0; k < UNROLL; k++) {
        own[k] = 0;
    }
    /* Places past the row's end read an earlier entry, and count for nothing: no branch parts the loads. */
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
