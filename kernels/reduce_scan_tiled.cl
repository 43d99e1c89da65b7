/* Computes y[i] = x[0] + ... + x[i], modulo 2^32, with one tile per work-group.
 *
 * ITEMS      the work-group size
 * ROUNDS     uint4 vectors per work-item
 * LOOK_BACK  scan in one pass, with each group reading the sums that earlier groups have published (after
 *            Merrill and Garland, 2016). A group waits a bounded time and then sums the missing tiles itself,
 *            so groups may run in any order. This needs atomic 64-bit loads and stores. Without LOOK_BACK,
 *            the tiles are summed first, and `scan_rows` scans the sums. */
#include "reduce_rows.cl"
#include "vectors.h"

enum { TILE = 4 * ITEMS * ROUNDS };

uint4 load_four(__global const uint *restrict x, uint i, uint n) {
    if (i + 4 <= n)
        return *(__global const uint4 *)(x + i);
    return (uint4)(i < n ? x[i] : 0, i + 1 < n ? x[i + 1] : 0, i + 2 < n ? x[i + 2] : 0, 0);
}

#define LOAD_TILE                                                                    \
    uint id = get_local_id(0), tile = get_group_id(0), first = tile * TILE + 4 * id; \
    uint4 own[ROUNDS];                                                               \
    if ((tile + 1) * TILE <= n) {                                                    \
        UNROLLED_FOR(int r = 0; r < ROUNDS; r++) {                                   \
            own[r] = *(__global const uint4 *)(x + first + r * 4 * ITEMS);           \
        }                                                                            \
    } else {                                                                         \
        UNROLLED_FOR(int r = 0; r < ROUNDS; r++) {                                   \
            own[r] = load_four(x, first + r * 4 * ITEMS, n);                         \
        }                                                                            \
    }

#ifdef LOOK_BACK
enum { NOTHING, OWN_SUM, SUM_SO_FAR, WINDOW = 64, PATIENCE = 4096 };
typedef volatile ulong Published; /* a state from above in the high word, and the sum in the low word */

__kernel void clear(__global Published *sums, uint count) {
    if (get_global_id(0) < count)
        sums[get_global_id(0)] = NOTHING;
}

ulong await(__global Published *sums, __global const uint *restrict x, uint tile) {
    for (int tries = 0; tries < PATIENCE; tries++) {
        ulong found = sums[tile];
        if (found)
            return found;
    }
    uint sum = 0;
    ROLLED_FOR(uint i = 0; i < TILE; i++) sum += x[tile * TILE + i];
    return upsample((uint)OWN_SUM, sum);
}

uint sum_of_earlier_tiles(__global Published *sums, __global const uint *restrict x, uint total,
                          __local uint *shared) {
    uint id = get_local_id(0), tile = get_group_id(0);
    __local uint *sum = shared, *nearest = shared + 1;
    if (id == 0) {
        sums[tile] = upsample((uint)OWN_SUM, total);
        *sum = 0;
        *nearest = UINT_MAX;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint back = id + 1, is_found = false; !is_found; back += WINDOW) {
        ulong found = id >= WINDOW  ? NOTHING
                      : back > tile ? upsample((uint)SUM_SO_FAR, 0U)
                                    : await(sums, x, tile - back);
        if (found >> 32 == SUM_SO_FAR)
            atomic_min(nearest, back);
        barrier(CLK_LOCAL_MEM_FENCE);
        is_found = *nearest != UINT_MAX;
        if (id < WINDOW && back <= *nearest)
            atomic_add(sum, (uint)found);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0)
        sums[tile] = upsample((uint)SUM_SO_FAR, *sum + total);
    return *sum;
}
#else
typedef uint Published;

__kernel void sum_stretches(__global uint *restrict sums, __global const uint *restrict x, uint n) {
    __local uint shared[ITEMS];
    LOAD_TILE
    UNROLLED_FOR(int r = 1; r < ROUNDS; r++) {
        own[0] += own[r];
    }
    uint total = SUM_LANES(4, own[0]);
    total += sum_before(total, shared, ITEMS);
    if (id == ITEMS - 1)
        sums[tile] = total;
}
#endif

/* One padding word per 32 avoids bank conflicts between work-items that read ROUNDS words apart. */
#define SPACED(i) ((i) + (i) / 32)

__kernel void scan_stretches(__global uint *restrict y, __global Published *sums,
                             __global const uint *restrict x, uint n) {
    __local uint fours[SPACED(ITEMS * ROUNDS)], shared[ITEMS + 2];
    LOAD_TILE
    UNROLLED_FOR(int r = 0; r < ROUNDS; r++) {
        own[r] += (uint4)(0, own[r].s01, own[r].s2);
        own[r] += (uint4)(0, 0, own[r].lo);
        fours[SPACED(r * ITEMS + id)] = own[r].s3;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint run = 0;
    UNROLLED_FOR(int r = 0; r < ROUNDS; r++) {
        uint four = fours[SPACED(id * ROUNDS + r)];
        fours[SPACED(id * ROUNDS + r)] = run;
        run += four;
    }
    sum_before(run, shared, ITEMS);
#ifdef LOOK_BACK
    uint earlier = sum_of_earlier_tiles(sums, x, shared[ITEMS - 1], shared + ITEMS);
#else
    uint earlier = sums[tile];
#endif
    UNROLLED_FOR(int r = 0; r < ROUNDS; r++) {
        uint at = r * ITEMS + id, i = first + r * 4 * ITEMS;
        uint4 result = own[r] + (earlier + fours[SPACED(at)] + (at >= ROUNDS ? shared[at / ROUNDS - 1] : 0));
        if (i + 4 <= n)
            *(__global uint4 *)(y + i) = result;
        else
            for (uint lane = 0; i + lane < n; lane++)
                y[i + lane] = lane == 0 ? result.s0 : lane == 1 ? result.s1 : result.s2;
    }
}
