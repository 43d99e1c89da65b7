/* One step of k-means on n points of 16 floats, with 16 centres. Each point gets the label of its nearest
 * centre, the first among equals. Each stretch of points leaves its sums and counts by label, and `move`
 * makes the new centres of those.
 *
 * TILED    a work-group takes a stretch, and keeps the centres and its sums in local memory
 * VECTORS  a work-item takes a stretch, with a centre in each lane of a vector
 * GROUP    work-items in a work-group of `tiled`, a multiple of 16
 * POINTS   points that each of them labels at once, so that they share the reads of the centres
 *
 * Those two minimise |c|^2 / 2 - x . c, which orders the centres as the distance does for a third fewer
 * operations. */
#include "vectors.h"

enum { K = 16, DIMENSIONS = 16 };

#if defined(TILED)
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
tiled(__global uchar *restrict labels, __global float *restrict sums, __global uint *restrict tallies,
      __global const float4 *restrict points, __global const float4 *restrict centres, uint n, uint stretch) {
    __local float4 near[K][4];
    __local float halves[K], own_sums[K][GROUP];
    __local uint own_tallies[K];
    __local uchar16 tile_labels[POINTS * GROUP / 16];
    uint id = get_local_id(0), first = get_group_id(0) * stretch, end = first + min(stretch, n - first);
    for (uint i = id; i < 4 * K; i += GROUP)
        near[i / 4][i % 4] = centres[i];
    for (uint c = 0; c < K; c++)
        own_sums[c][id] = 0;
    if (id < K) {
        float16 centre = ((__global const float16 *)centres)[id];
        halves[id] = 0.5F * SUM_16(centre * centre);
        own_tallies[id] = 0;
    }
    for (; first < end; first += POINTS * GROUP) {
        float4 x[POINTS][4];
        float least[POINTS];
        uint label[POINTS];
        UNROLLED_FOR(int i = 0; i < 4 * POINTS; i++) {
            x[i / 4][i % 4] = points[4 * (size_t)min(first + i / 4 * GROUP + id, end - 1) + i % 4];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR(int p = 0; p < POINTS; p++) {
            least[p] = INFINITY;
            label[p] = 0;
        }
        _Pragma("unroll 4") for (uint c = 0; c < K; c++) {
            UNROLLED_FOR(int p = 0; p < POINTS; p++) {
                float score = halves[c];
                UNROLLED_FOR(int q = 0; q < 4; q++) {
                    float4 a = x[p][q], b = near[c][q];
                    score = score - a.x * b.x - a.y * b.y - a.z * b.z - a.w * b.w;
                }
                label[p] = score < least[p] ? c : label[p];
                least[p] = score < least[p] ? score : least[p];
            }
        }
        UNROLLED_FOR(int p = 0; p < POINTS; p++) {
            uint i = first + p * GROUP + id;
            ((__local uchar *)tile_labels)[p * GROUP + id] = label[p];
            if (i < end) {
                labels[i] = label[p];
                atomic_inc(own_tallies + label[p]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        /* Now a work-item adds one dimension of 16 points to sums of its own, so floats need no atomics. The
         * points come from the first cache. */
        UNROLLED_FOR(int p = 0; p < POINTS; p++) {
            uint run = p * (GROUP / 16) + id / 16, i = first + 16 * run;
            __global const float *column = (__global const float *)points + (size_t)i * DIMENSIONS + id % 16;
            uint4 packed = as_uint4(tile_labels[run]);
            uchar run_labels[16];
            float numbers[16];
            vstore16(as_uchar16(packed), 0, run_labels);
            UNROLLED_FOR(int k = 0; k < 16; k++) {
                numbers[k] = i + k < end ? column[k * DIMENSIONS] : 0;
            }
            UNROLLED_FOR(int k = 0; k < 16; k++) {
                own_sums[run_labels[k]][id] += numbers[k];
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = id; i < K * DIMENSIONS; i += GROUP) {
        float total = 0;
        for (uint from = i % DIMENSIONS; from < GROUP; from += DIMENSIONS)
            total += own_sums[i / DIMENSIONS][from];
        sums[get_group_id(0) * K * DIMENSIONS + i] = total;
    }
    if (id < K)
        tallies[get_group_id(0) * K + id] = own_tallies[id];
}
#elif defined(VECTORS)
typedef struct {
    float16 scores;
    int16 labels;
} Field;

/* One round of a knock-out: the winners of neighbouring lanes, those of `a` first. Four rounds turn the
 * scores of 16 points into their 16 labels, with every lane busy throughout. */
__attribute__((always_inline)) Field play(Field a, Field b) {
    float16 even = (float16)(a.scores.even, b.scores.even), odd = (float16)(a.scores.odd, b.scores.odd);
    int16 odd_wins = odd < even;
    Field winners = {odd_wins ? odd : even,
                     odd_wins ? (int16)(a.labels.odd, b.labels.odd) : (int16)(a.labels.even, b.labels.even)};
    return winners;
}

/* Scores four points together, so that their chains of multiply-adds overlap, and plays two rounds. */
__attribute__((always_inline)) Field heat(__global const float *restrict x, const float16 *columns,
                                          float16 halves) {
    Field fields[4];
    UNROLLED_FOR(int p = 0; p < 4; p++) {
        fields[p].scores = halves;
        fields[p].labels = (int16)(LANES_16);
    }
    UNROLLED_FOR(int i = 0; i < 4 * DIMENSIONS; i++) {
        fields[i % 4].scores -= x[i % 4 * DIMENSIONS + i / 4] * columns[i / 4];
    }
    return play(play(fields[0], fields[1]), play(fields[2], fields[3]));
}
#endif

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

#if defined(VECTORS)
/* `stretch` is a multiple of 16. */
__kernel void vectors(__global uchar *restrict labels, __global float16 *restrict sums,
                      __global uint *restrict tallies, __global const float16 *restrict points,
                      __global const float16 *restrict centres, uint n, uint stretch) {
    float16 columns[DIMENSIONS], halves = 0, own_sums[K];
    uint own_tallies[K];
    for (uint d = 0; d < DIMENSIONS; d++) {
        float column[K];
        for (uint c = 0; c < K; c++)
            column[c] = ((__global const float *)centres)[c * DIMENSIONS + d];
        columns[d] = vload16(0, column);
        halves += 0.5F * columns[d] * columns[d];
    }
    for (uint c = 0; c < K; c++) {
        own_sums[c] = 0;
        own_tallies[c] = 0;
    }
    size_t item = get_global_id(0), first = item * stretch, end = min(first + stretch, (size_t)n);
    for (size_t i = first; i < end; i += 16) {
        if (i + 16 <= end) {
            __global const float *x = (__global const float *)(points + i);
            Field final = play(play(heat(x, columns, halves), heat(x + 64, columns, halves)),
                               play(heat(x + 128, columns, halves), heat(x + 192, columns, halves)));
            *(__global uchar16 *)(labels + i) = convert_uchar16(final.labels);
        } else {
            for (size_t rest = i; rest < end; rest++)
                labels[rest] = nearest(points[rest], centres);
        }
        for (size_t k = i; k < min(i + 16, end); k++) {
            own_sums[labels[k]] += points[k];
            own_tallies[labels[k]]++;
        }
    }
    for (uint c = 0; c < K; c++) {
        sums[item * K + c] = own_sums[c];
        tallies[item * K + c] = own_tallies[c];
    }
}
#elif !defined(TILED)
__kernel void assign(__global uchar *restrict labels, __global const float16 *restrict points,
                     __global const float16 *restrict centres, uint n) {
    size_t i = get_global_id(0);
    if (i < n)
        labels[i] = nearest(points[i], centres);
}

/* A work-item for each stretch and dimension. */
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

/* A work-group for each centre, of a multiple of 16 work-items. A centre with no points stays where it is. */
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
