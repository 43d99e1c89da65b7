/* Counts n 32-bit records into 256 bins, and adds the result to `counts`. A record's bin is its top byte
 * shifted right by (record & skew). A skew of 0 spreads the records evenly, and 15 puts over half of them in
 * bin 0.
 *
 * IN_GLOBAL, IN_LOCAL, IN_PRIVATE  the memory that holds the counters
 * COPIES                           copies of the histogram per work-group or work-item, so that updates of
 *                                  one bin do not wait for each other */
#include "vectors.h"

enum { BINS = 256, BLOCK = 256, LOADS = 4 };

#define BIN(record) ((record) >> 24 >> ((record) & skew))

#if defined(IN_GLOBAL)
__kernel void histogram(__global uint *counts, __global const uint *restrict records, uint n, uint skew,
                        uint stretch) {
    for (size_t i = get_global_id(0) * stretch, end = min(i + stretch, (size_t)n); i < end; i++)
        atomic_inc(counts + BIN(records[i]));
}
#elif defined(IN_LOCAL)
void count_four(__local uint *own, uint4 records, uint skew) {
    uint4 at = BIN(records) * COPIES;
    atomic_inc(own + at.x);
    atomic_inc(own + at.y);
    atomic_inc(own + at.z);
    atomic_inc(own + at.w);
}

/* A work-group takes `stretch` records, a multiple of 4. The copies are interleaved, so 32 of them give each
 * lane of a warp a bank to itself. */
__kernel void histogram(__global uint *counts, __global const uint *restrict records, uint n, uint skew,
                        uint stretch) {
    __local uint bins[BINS * COPIES];
    uint id = get_local_id(0), step = get_local_size(0);
    __local uint *own = bins + id % COPIES;
    for (uint i = id; i < BINS * COPIES; i += step)
        bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint first = get_group_id(0) * stretch, end = first + min(stretch, n - first), i = first / 4 + id;
    __global const uint4 *fours = (__global const uint4 *)records;
    for (; i + (LOADS - 1) * step < end / 4; i += LOADS * step) {
        uint4 loaded[LOADS];
        UNROLLED_FOR(int k = 0; k < LOADS; k++) {
            loaded[k] = fours[i + k * step];
        }
        UNROLLED_FOR(int k = 0; k < LOADS; k++) {
            count_four(own, loaded[k], skew);
        }
    }
    for (; i < end / 4; i += step)
        count_four(own, fours[i], skew);
    for (i = end / 4 * 4 + id; i < end; i += step)
        atomic_inc(own + BIN(records[i]) * COPIES);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = id; bin < BINS; bin += step) {
        uint total = 0;
        for (uint copy = 0; copy < COPIES; copy++)
            total += bins[bin * COPIES + (copy + bin) % COPIES];
        atomic_add(counts + bin, total);
    }
}
#else
/* A work-item counts `stretch` records, a multiple of 16, and needs no atomics until the end. It computes the
 * bins of a whole block with vectors and then counts them, which is cheaper than extracting each vector's
 * lanes. */
__kernel void histogram(__global uint *counts, __global const uint *restrict records, uint n, uint skew,
                        uint stretch) {
    uint bins[COPIES][BINS + 16]; /* the padding avoids 4 KiB aliasing between the copies on CPUs */
    for (uint copy = 0; copy < COPIES; copy++)
        for (uint bin = 0; bin < BINS; bin++)
            bins[copy][bin] = 0;
    size_t i = get_global_id(0) * stretch, end = min(i + stretch, (size_t)n);
    for (; i + BLOCK <= end; i += BLOCK) {
        uint16 keys[BLOCK / 16];
        UNROLLED_FOR(int k = 0; k < BLOCK / 16; k++) {
            keys[k] = BIN(((__global const uint16 *)(records + i))[k]);
        }
        ROLLED_FOR(const uint *key = (uint *)keys; key < (uint *)keys + BLOCK; key += 32) {
            FETCH_AHEAD(records + i + (key - (uint *)keys));
            FETCH_AHEAD(records + i + (key - (uint *)keys) + 16);
            UNROLLED_FOR(int k = 0; k < 32; k++) {
                bins[k % COPIES][key[k]]++;
            }
        }
    }
    for (; i < end; i++)
        bins[0][BIN(records[i])]++;
    for (uint bin = 0; bin < BINS; bin++) {
        uint total = 0;
        for (uint copy = 0; copy < COPIES; copy++)
            total += bins[copy][bin];
        atomic_add(counts + bin, total);
    }
}
#endif

/* The reference, which shares only BIN with the others. */
__kernel void plainly(__global uint *counts, __global const uint *records, uint n, uint skew, uint stretch) {
    uint bins[BINS] = {0};
    for (size_t i = get_global_id(0) * stretch, end = min(i + stretch, (size_t)n); i < end; i++)
        bins[BIN(records[i])]++;
    for (uint bin = 0; bin < BINS; bin++)
        atomic_add(counts + bin, bins[bin]);
}
