/* A k-means step for GPUs; see mining_kmeans.cl. A work-group processes its chunk of points one tile at a
 * time. It labels the points and builds a list per label. Teams of work-items then sum the lists in
 * registers, so no floating-point atomics are needed.
 *
 * GROUP   the work-group size: 32, 64, 128, 256 or 512
 * POINTS  points that a work-item labels at once, reading each centre once for all of them
 * STAGED  load the tile through local memory, so that global loads are coalesced
 * AHEAD   with STAGED, load the next tile into registers while this one is labelled */
#include "vectors.h"

/* A team is four work-items, one for each float4 (quarter) of a point. A crew is the TEAMS teams that sum one
 * list together. */
enum { QUARTERS = DIMENSIONS / 4, TILE = POINTS * GROUP, TEAMS = 8, CREW = TEAMS * QUARTERS };
enum { CREWS = GROUP / CREW, LISTS_EACH = K / CREWS };

#ifdef STAGED
/* The quarters are swizzled, so that reading the same quarter of eight points causes no bank conflict. */
#define QUARTER(point, q) tile[(point) * QUARTERS + ((q) ^ (point) / 2 % QUARTERS)]
#else
#define QUARTER(point, q) points[(size_t)(first + (point)) * QUARTERS + (q)]
#endif

INLINE void label_points(uint *label, const float4 *x, __local const float4 *centres,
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

/* Loads the tile that starts at point `first`, with coalesced reads. Beyond `end` it repeats the last
 * quarter, and those values are never used. */
INLINE void load_tile(float4 *x, __global const float4 *points, uint first, uint end) {
    UNROLLED_FOR(int i = 0; i < POINTS * QUARTERS; i++) {
        x[i] = points[min(first * QUARTERS + i * GROUP + (uint)get_local_id(0), end * QUARTERS - 1)];
    }
}

/* Each crew adds up its teams' partial sums of one list, and stores the total. `room` is scratch space. */
void leave_sum(__global float4 *sums, __global uint *tallies, __local float4 *room, float4 own, uint tally) {
    uint id = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    room[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id % CREW < QUARTERS) {
        for (uint team = 1; team < TEAMS; team++)
            own += room[id + team * QUARTERS];
        sums[id / CREW * QUARTERS + id % CREW] = own;
    }
    if (id % CREW == 0)
        tallies[id / CREW] = tally;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
tiled(__global uchar *restrict labels, __global float4 *restrict sums, __global uint *restrict tallies,
      __global const float4 *restrict points, __global const float4 *restrict centres, uint n, uint stretch) {
    __local float4 own_centres[K * QUARTERS], room[GROUP];
    __local float halves[K];
    __local uint lengths[2][K]; /* one is cleared while the other is in use */
#if POINTS * GROUP <= 256
    __local uchar lists[K][TILE + 4];
#else
    __local ushort lists[K][TILE + 2];
#endif
    uint id = get_local_id(0), first = get_group_id(0) * stretch, end = first + min(stretch, n - first);
    float4 own_sums[LISTS_EACH];
    uint own_tallies[LISTS_EACH];
    UNROLLED_FOR(int k = 0; k < LISTS_EACH; k++) {
        own_sums[k] = 0;
        own_tallies[k] = 0;
    }
    for (uint i = id; i < K * QUARTERS; i += GROUP)
        own_centres[i] = centres[i];
    if (id < K) {
        float16 centre = ((__global const float16 *)centres)[id];
        halves[id] = 0.5F * SUM_16(centre * centre);
        lengths[0][id] = 0;
    }
#ifdef STAGED
    __local float4 tile[TILE * QUARTERS];
    float4 loaded[POINTS * QUARTERS];
#ifdef AHEAD
    load_tile(loaded, points, first, end);
#endif
#endif
    for (uint turn = 0; first < end; first += TILE, turn ^= 1) {
        uint last = min(end - first, (uint)TILE) - 1, label[POINTS];
        float4 x[POINTS * QUARTERS];
#ifdef STAGED
#ifndef AHEAD
        load_tile(loaded, points, first, end);
#endif
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR(int i = 0; i < POINTS * QUARTERS; i++) {
            QUARTER(i * (GROUP / QUARTERS) + id / QUARTERS, id % QUARTERS) = loaded[i];
        }
#ifdef AHEAD
        load_tile(loaded, points, first + TILE, end);
#endif
#endif
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR(int i = 0; i < POINTS * QUARTERS; i++) {
            x[i] = QUARTER(min(i / QUARTERS * GROUP + id, last), i % QUARTERS);
        }
        label_points(label, x, own_centres, halves);
        UNROLLED_FOR(uint p = 0, point = id; p < POINTS; p++, point += GROUP) {
            if (point <= last) {
                labels[first + point] = label[p];
                lists[label[p]][atomic_inc(&lengths[turn][label[p]])] = point;
            }
        }
        if (id < K)
            lengths[turn ^ 1][id] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR(uint k = 0, c = id / CREW; k < LISTS_EACH; k++, c += CREWS) {
            uint length = lengths[turn][c];
            own_tallies[k] += length;
            ROLLED_FOR(uint i = id % CREW / QUARTERS; i < length; i += TEAMS) {
                uint point = lists[c][i];
                own_sums[k] += QUARTER(point, id % QUARTERS);
            }
        }
    }
    UNROLLED_FOR(uint k = 0, c = get_group_id(0) * K; k < LISTS_EACH; k++, c += CREWS) {
        leave_sum(sums + c * QUARTERS, tallies + c, room, own_sums[k], own_tallies[k]);
    }
}
