/* A step of k-means for CPUs; see mining_kmeans.cl. A work-item takes a stretch of points, with a centre in
 * each lane of a vector. */
#include "vectors.h"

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
            FETCH_AHEAD(points + k);
            own_sums[labels[k]] += points[k];
            own_tallies[labels[k]]++;
        }
    }
    for (uint c = 0; c < K; c++) {
        sums[item * K + c] = own_sums[c];
        tallies[item * K + c] = own_tallies[c];
    }
}
