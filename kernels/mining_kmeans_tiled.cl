/* A step of k-means for GPUs; see mining_kmeans.cl. A work-group takes a stretch of points a tile at a time,
 * and keeps the centres and its sums in local memory.
 *
 * GROUP   work-items in a work-group, a multiple of 16
 * POINTS  points that each of them labels at once, so that they share the reads of the centres */
#include "vectors.h"

enum { QUARTERS = DIMENSIONS / 4, RUN = 16 };

__attribute__((always_inline)) void label_points(uint *label, const float4 *x, __local const float4 *centres,
                                                 __local const float *halves) {
    float least[POINTS];
    UNROLLED_FOR(int p = 0; p < POINTS; p++) {
        least[p] = INFINITY;
        label[p] = 0;
    }
    _Pragma("unroll 4") for (uint c = 0; c < K; c++) {
        UNROLLED_FOR(int p = 0; p < POINTS; p++) {
            float score = halves[c];
            UNROLLED_FOR(int q = 0; q < QUARTERS; q++) {
                float4 a = x[p * QUARTERS + q], b = centres[c * QUARTERS + q];
                score = score - a.x * b.x - a.y * b.y - a.z * b.z - a.w * b.w;
            }
            label[p] = score < least[p] ? c : label[p];
            least[p] = score < least[p] ? score : least[p];
        }
    }
}

/* Adds one dimension of a run of points to sums that are this work-item's own, so floats need no atomics. The
 * points come from the first cache. */
__attribute__((always_inline)) void add_run(__local float *own_sums, uchar16 packed,
                                            __global const float *column, uint first, uint end) {
    uchar labels[RUN];
    float numbers[RUN];
    vstore16(packed, 0, labels);
    column += (size_t)first * DIMENSIONS;
    UNROLLED_FOR(int k = 0; k < RUN; k++) {
        numbers[k] = first + k < end ? column[k * DIMENSIONS] : 0;
    }
    UNROLLED_FOR(int k = 0; k < RUN; k++) {
        own_sums[labels[k] * GROUP] += numbers[k];
    }
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
tiled(__global uchar *restrict labels, __global float *restrict sums, __global uint *restrict tallies,
      __global const float4 *restrict points, __global const float4 *restrict centres, uint n, uint stretch) {
    __local float4 own_centres[K * QUARTERS];
    __local float halves[K], own_sums[K * GROUP];
    __local uint own_tallies[K];
    __local uchar16 runs[POINTS * GROUP / RUN];
    uint id = get_local_id(0), first = get_group_id(0) * stretch, end = first + min(stretch, n - first);
    for (uint i = id; i < K * QUARTERS; i += GROUP)
        own_centres[i] = centres[i];
    for (uint c = 0; c < K; c++)
        own_sums[c * GROUP + id] = 0;
    if (id < K) {
        float16 centre = ((__global const float16 *)centres)[id];
        halves[id] = 0.5F * SUM_16(centre * centre);
        own_tallies[id] = 0;
    }
    for (; first < end; first += POINTS * GROUP) {
        float4 x[POINTS * QUARTERS];
        uint label[POINTS];
        UNROLLED_FOR(int i = 0; i < POINTS * QUARTERS; i++) {
            x[i] = points[QUARTERS * (size_t)min(first + i / QUARTERS * GROUP + id, end - 1) + i % QUARTERS];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        label_points(label, x, own_centres, halves);
        UNROLLED_FOR(int p = 0; p < POINTS; p++) {
            ((__local uchar *)runs)[p * GROUP + id] = label[p];
            if (first + p * GROUP + id < end) {
                labels[first + p * GROUP + id] = label[p];
                atomic_inc(own_tallies + label[p]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR(int p = 0; p < POINTS; p++) {
            uint run = (p * GROUP + id) / RUN;
            add_run(own_sums + id, runs[run], (__global const float *)points + id % DIMENSIONS,
                    first + RUN * run, end);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = id; i < K * DIMENSIONS; i += GROUP) {
        float total = 0;
        for (uint from = i % DIMENSIONS; from < GROUP; from += DIMENSIONS)
            total += own_sums[i / DIMENSIONS * GROUP + from];
        sums[get_group_id(0) * K * DIMENSIONS + i] = total;
    }
    if (id < K)
        tallies[get_group_id(0) * K + id] = own_tallies[id];
}
