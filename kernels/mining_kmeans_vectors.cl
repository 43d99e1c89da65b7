/* A k-means step for CPUs; see mining_kmeans.cl. A work-item processes a chunk of points, with one centre in
 * each vector lane.
 *
 * TOGETHER  points that are scored at once, so that their chains of multiply-adds overlap */
#include "vectors.h"

/* A compiler that scalarises vectors, as Mesa's does, needs half a minute to build the unrolled loop. */
#ifdef BUILT_FOR_CPU
#define DIMENSION_FOR UNROLLED_FOR
#else
#define DIMENSION_FOR ROLLED_FOR
#endif

typedef struct {
    float16 scores;
    int16 labels;
} Field;

/* One round of a pairwise minimum: keeps the lower score of each two adjacent lanes, with its label. The
 * results from `a` come first. Four rounds reduce the scores of 16 points to their 16 labels, with no idle
 * lanes. */
INLINE Field play(Field a, Field b) {
    float16 even = (float16)(a.scores.even, b.scores.even), odd = (float16)(a.scores.odd, b.scores.odd);
    int16 odd_wins = odd < even;
    Field winners = {odd_wins ? odd : even,
                     odd_wins ? (int16)(a.labels.odd, b.labels.odd) : (int16)(a.labels.even, b.labels.even)};
    return winners;
}

/* Scores eight points, and runs three rounds of play() on them. */
INLINE Field heat(__global const float *x, const float16 *columns, float16 halves) {
    Field fields[8];
    UNROLLED_FOR(int p = 0; p < 8; p++) {
        FETCH_AHEAD(x + p * DIMENSIONS);
        fields[p].scores = halves;
        fields[p].labels = (int16)(LANES_16);
    }
    UNROLLED_FOR(int first = 0; first < 8; first += TOGETHER) {
        DIMENSION_FOR(int d = 0; d < DIMENSIONS; d++) {
            UNROLLED_FOR(int i = 0; i < TOGETHER; i++) {
                fields[first + i].scores -= x[(first + i) * DIMENSIONS + d] * columns[d];
            }
        }
    }
    return play(play(play(fields[0], fields[1]), play(fields[2], fields[3])),
                play(play(fields[4], fields[5]), play(fields[6], fields[7])));
}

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
    /* Points are summed one iteration after they are labelled, so that the additions overlap with the next
     * multiply-adds. */
    size_t i = first, added = first;
    for (; i + 16 <= end; i += 16) {
        __global const float *x = (__global const float *)(points + i);
        Field final = play(heat(x, columns, halves), heat(x + 128, columns, halves));
        *(__global uchar16 *)(labels + i) = convert_uchar16(final.labels);
        if (i > first) {
            UNROLLED_FOR(int k = 0; k < 16; k++, added++) {
                own_sums[labels[added]] += points[added];
                own_tallies[labels[added]]++;
            }
        }
    }
    for (; i < end; i++)
        labels[i] = nearest(points[i], centres);
    for (; added < end; added++) {
        own_sums[labels[added]] += points[added];
        own_tallies[labels[added]]++;
    }
    for (uint c = 0; c < K; c++) {
        sums[item * K + c] = own_sums[c];
        tallies[item * K + c] = own_tallies[c];
    }
}
