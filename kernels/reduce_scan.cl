/* y[i] = x[0] + ... + x[i], modulo 2^32, without local memory: each work-item sums a stretch, `scan_rows`
 * scans those sums, and each work-item scans its stretch from there.
 *
 * VEC        numbers in each access; it divides `stretch`
 * STREAMING  stores go past the caches */
#include "reduce_rows.cl"
#include "vectors.h"

typedef VECTOR(uint, VEC) Words;

__kernel void sum_stretches(__global uint *restrict sums, __global const uint *restrict x, uint n,
                            uint stretch) {
    size_t i = get_global_id(0) * stretch, end = min((ulong)i + stretch, (ulong)n);
    Words own = 0;
    if (i >= n)
        return;
    for (; i + VEC <= end; i += VEC)
        own += *(__global const Words *)(x + i);
    uint total = SUM_LANES(VEC, own);
    for (; i < end; i++)
        total += x[i];
    sums[get_global_id(0)] = total;
}

/* Adds to each lane those before it, in log2(VEC) shifts. */
#if VEC == 16
#define SCAN(v)                                          \
    v += (uint16)(0, v.s01234567, v.s89ab, v.scd, v.se); \
    v += (uint16)(0, 0, v.s01234567, v.s89ab, v.scd);    \
    v += (uint16)((uint4)0, v.s01234567, v.s89ab);       \
    v += (uint16)((uint8)0, v.lo)
#define LAST(v) v.sf
#elif VEC == 8
#define SCAN(v)                            \
    v += (uint8)(0, v.s0123, v.s45, v.s6); \
    v += (uint8)(0, 0, v.s0123, v.s45);    \
    v += (uint8)((uint4)0, v.lo)
#define LAST(v) v.s7
#elif VEC == 4
#define SCAN(v)                   \
    v += (uint4)(0, v.s01, v.s2); \
    v += (uint4)(0, 0, v.lo)
#define LAST(v) v.s3
#else
#define SCAN(v)
#define LAST(v) v
#endif

__kernel void scan_stretches(__global uint *restrict y, __global const uint *restrict sums,
                             __global const uint *restrict x, uint n, uint stretch) {
    size_t i = get_global_id(0) * stretch, end = min((ulong)i + stretch, (ulong)n);
    if (i >= n)
        return;
    Words before = sums[get_global_id(0)];
    for (; i + VEC <= end; i += VEC) {
        Words own = *(__global const Words *)(x + i);
        SCAN(own);
#ifdef STREAMING
        STORE_PAST_CACHE(own + before, (__global Words *)(y + i));
#else
        *(__global Words *)(y + i) = own + before;
#endif
        before += LAST(own);
    }
    for (uint total = LAST(before); i < end; i++)
        y[i] = total += x[i];
}
