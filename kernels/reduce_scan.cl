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

/* Adds to each lane those before it, in log2(VEC) shifts. `lanes` is 0, 1, 2, ... but no
 * constant: clang would turn a known mask into vpexpand, which on Zen waits for the last round's result. */
#define ADD_SHIFTED(v, by, swizzle) v += v.swizzle & VECTOR(as_uint, VEC)(lanes >= (Words)by)
#if VEC == 16
#define SCAN(v)                           \
    ADD_SHIFTED(v, 1, sf0123456789abcde); \
    ADD_SHIFTED(v, 2, sef0123456789abcd); \
    ADD_SHIFTED(v, 4, scdef0123456789ab); \
    ADD_SHIFTED(v, 8, s89abcdef01234567)
#define LAST(v) v.sf
#elif VEC == 8
#define SCAN(v)                   \
    ADD_SHIFTED(v, 1, s70123456); \
    ADD_SHIFTED(v, 2, s67012345); \
    ADD_SHIFTED(v, 4, s45670123)
#define LAST(v) v.s7
#elif VEC == 4
#define SCAN(v)               \
    ADD_SHIFTED(v, 1, s3012); \
    ADD_SHIFTED(v, 2, s2301)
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
    Words before = sums[get_global_id(0)], lanes = (Words)(LANES(VEC)) + stretch % VEC;
    for (; i + VEC <= end; i += VEC) {
        Words own = *(__global const Words *)(x + i);
        if (VEC > 4)
            FETCH_AHEAD(x + i);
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
