/* Computes y[i] = x[0] + ... + x[i], modulo 2^32. Each work-item sums a chunk of `stretch` numbers,
 * `scan_rows` scans those sums, and each work-item then scans its chunk from its starting sum.
 *
 * VEC        numbers per access; it must divide `stretch`
 * STREAMING  use non-temporal stores
 * ONE_PASS   read x from memory only once: a few work-items take short chunks in turn, and scan each while it
 *            is still in the cache */
#include "reduce_rows.cl"
#include "vectors.h"

typedef VECTOR(uint, VEC) Words;

#define WORDS_AT(pointer) (*(__global const Words *)(pointer))

uint sum_of(__global const uint *x, uint n, uint stretch, size_t which) {
    size_t i = which * stretch, end = min((ulong)i + stretch, (ulong)n);
    Words own = 0;
    for (; i + VEC <= end; i += VEC)
        own += WORDS_AT(x + i);
    uint total = SUM_LANES(VEC, own);
    for (; i < end; i++)
        total += x[i];
    return total;
}

/* SCAN computes the prefix sums of a vector's lanes in log2(VEC) shifts. `lanes` holds 0, 1, 2, ... but must
 * not be a compile-time constant. Clang would turn a known mask into vpexpand, which on Zen waits for the
 * previous iteration's result. */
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

/* Scans chunk `which`, starting from the sum `start`. If `ahead` is not null, it also sums a chunk from there
 * and returns that sum. */
INLINE uint scan(__global uint *y, __global const uint *x, uint n, uint stretch, size_t which, uint start,
                 __global const uint *ahead) {
    size_t i = which * stretch, end = min((ulong)i + stretch, (ulong)n);
    Words before = start, lanes = (Words)(LANES(VEC)) + stretch % VEC, seen = 0;
    for (; i + VEC <= end; i += VEC) {
        Words own = WORDS_AT(x + i);
        if (VEC > 4)
            FETCH_AHEAD(ahead ? ahead : x + i);
        if (ahead) {
            seen += WORDS_AT(ahead);
            ahead += VEC;
        }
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
    return SUM_LANES(VEC, seen);
}

#ifdef ONE_PASS
/* table[0] counts the chunks that have been claimed. Each chunk then has two words, one for each half of its
 * sum, which are 0 until published. Each word has its own KNOWN flag, because atomics do not order accesses
 * to other words. */
enum { KNOWN = 1 << 16 };

__kernel void clear(__global uint *table, uint count) {
    if (get_global_id(0) < count)
        table[get_global_id(0)] = 0;
}

void publish(volatile __global uint *table, uint which, uint sum) {
    atomic_xchg(table + 2 * which + 1, KNOWN | sum % KNOWN);
    atomic_xchg(table + 2 * which + 2, KNOWN | sum / KNOWN);
}

/* A work-item never waits for another. If an earlier chunk's sum is not yet published, it computes that sum
 * itself. */
__kernel void scan_stretches(__global uint *restrict y, volatile __global uint *table,
                             __global const uint *restrict x, uint n, uint stretch) {
    uint count = (n + stretch - 1) / stretch, own = atomic_inc(table), before = 0;
    if (own < count)
        publish(table, own, sum_of(x, n, stretch, own));
    for (uint earlier = 0, next; own < count; own = next) {
        for (; earlier < own; earlier++) {
            uint low = atomic_or(table + 2 * earlier + 1, 0), high = atomic_or(table + 2 * earlier + 2, 0);
            before += low && high ? low % KNOWN + high * KNOWN : sum_of(x, n, stretch, earlier);
        }
        next = atomic_inc(table);
        if (next < n / stretch) /* the last stretch may be short, and nothing needs its sum */
            publish(table, next, scan(y, x, n, stretch, own, before, x + (size_t)next * stretch));
        else
            scan(y, x, n, stretch, own, before, 0);
    }
}
#else
__kernel void sum_stretches(__global uint *restrict sums, __global const uint *restrict x, uint n,
                            uint stretch) {
    if (get_global_id(0) * stretch < n)
        sums[get_global_id(0)] = sum_of(x, n, stretch, get_global_id(0));
}

__kernel void scan_stretches(__global uint *restrict y, __global const uint *restrict sums,
                             __global const uint *restrict x, uint n, uint stretch) {
    if (get_global_id(0) * stretch < n)
        scan(y, x, n, stretch, get_global_id(0), sums[get_global_id(0)], 0);
}
#endif
