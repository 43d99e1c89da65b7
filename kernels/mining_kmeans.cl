/* Runs one step of k-means on n points of 16 floats, with 16 centres. Each point is labelled with its nearest
 * centre, or the first one in a tie. Each chunk of `stretch` points produces a sum and a count per label,
 * from which `move` computes the new centres.
 *
 * With TILED or VECTORS, a tuned kernel replaces `assign` and `gather`. Both tuned kernels minimise |c|^2 / 2
 * - x . c, which ranks the centres as the distance does, with a third fewer operations. */
#include "vectors.h"

enum { K = 16, DIMENSIONS = 16 };

uint nearest(float16 point, __global const float16 *restrict centres) {
    uint label = 0;
    float least = INFINITY;
    for (uint c = 0; c < K; c++) {
        float16 apart = point - centres[c];
        float distance = SUM_16(apart * apart);
        label = distance < least ? c : label;
        least = distance < least ? distance : least;
    }
    return label;
}

#if defined(TILED)
#include "mining_kmeans_tiled.cl"
#elif defined(VECTORS)
#include "mining_kmeans_vectors.cl"
#else
__kernel void assign(__global uchar *restrict labels, __global const float16 *restrict points,
                     __global const float16 *restrict centres, uint n) {
    size_t i = get_global_id(0);
    if (i < n)
        labels[i] = nearest(points[i], centres);
}

/* One work-item sums one dimension of one chunk of points. */
__kernel void gather(__global const uchar *restrict labels, __global float *restrict sums,
                     __global uint *restrict tallies, __global const float *restrict points, uint n,
                     uint stretch) {
    size_t part = get_global_id(0) / DIMENSIONS, d = get_global_id(0) % DIMENSIONS;
    float own_sums[K] = {0};
    uint own_tally = 0;
    for (size_t i = part * stretch, end = min(i + stretch, (size_t)n); i < end; i++) {
        own_sums[labels[i]] += points[i * DIMENSIONS + d];
        own_tally += labels[i] == d;
    }
    for (uint c = 0; c < K; c++)
        sums[(part * K + c) * DIMENSIONS + d] = own_sums[c];
    tallies[part * K + d] = own_tally;
}
#endif

/* One work-group moves one centre, and its size is a multiple of 16. A centre without points does not
 * move. */
__kernel void move(__global float *restrict moved, __global uint *restrict counts,
                   __global const float *restrict sums, __global const uint *restrict tallies,
                   __global const float *restrict centres, uint parts, __local float *own_sums,
                   __local uint *own_tallies) {
    uint id = get_local_id(0), teams = get_local_size(0) / DIMENSIONS, c = get_group_id(0), count = 0;
    float total = 0;
    _Pragma("unroll 4") for (uint part = id / DIMENSIONS; part < parts; part += teams) {
        total += sums[(part * K + c) * DIMENSIONS + id % DIMENSIONS];
        count += tallies[part * K + c];
    }
    own_sums[id] = total;
    own_tallies[id] = count;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= DIMENSIONS)
        return;
    for (uint team = 1; team < teams; team++) {
        total += own_sums[team * DIMENSIONS + id];
        count += own_tallies[team * DIMENSIONS + id];
    }
    moved[c * DIMENSIONS + id] = count ? total / count : centres[c * DIMENSIONS + id];
    if (id == 0)
        counts[c] = count;
}
