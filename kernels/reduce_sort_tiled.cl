/* One pass of the radix sort for GPUs; see reduce_sort.cl. It needs BITS = 8. A work-group of 256 processes
 * its chunk in tiles. It sorts each tile in local memory first, so that the global stores are coalesced.
 *
 * KEYS  keys per work-item in each tile */

/* PoCL 7.1 miscompiles `scatter` where its loops are unrolled by pragma. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#undef UNROLLED_FOR
#define UNROLLED_FOR for
#endif

enum { ITEMS = DIGITS, TILE = ITEMS * KEYS, HALF = 4, PAIRS = (1 << HALF) / 2 };

__kernel void count(__global uint *restrict table, __global const uint *restrict from, uint n, uint stretch,
                    uint shift) {
    __local uint counts[DIGITS];
    uint id = get_local_id(0), i = get_group_id(0) * stretch + id,
         end = min((uint)(get_group_id(0) + 1) * stretch, n);
    counts[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (; i + (KEYS - 1) * ITEMS < end; i += TILE) {
        uint keys[KEYS];
        UNROLLED_FOR(int k = 0; k < KEYS; k++) {
            keys[k] = from[i + k * ITEMS];
        }
        UNROLLED_FOR(int k = 0; k < KEYS; k++) {
            atomic_inc(counts + DIGIT(keys[k]));
        }
    }
    for (; i < end; i += ITEMS)
        atomic_inc(counts + DIGIT(from[i]));
    barrier(CLK_LOCAL_MEM_FENCE);
    table[id * get_num_groups(0) + get_group_id(0)] = counts[id];
}

/* One padding word per 32 avoids bank conflicts between work-items that read PAIRS words apart. KEYS is odd
 * for the same reason. */
#define SPACED(i) ((i) + (i) / 32)

/* Sorts the tile by four bits. Each work-item counts its own run of keys; the counts of the digits d and d +
 * 8 share a word, so that one scan over all the counts serves both. */
void sort_by_half(__local uint *tile, __local uint *counts, __local uint *sums, uint shift) {
    uint id = get_local_id(0), keys[KEYS], ranks[KEYS], run[PAIRS], total = 0;
    UNROLLED_FOR(int pair = 0; pair < PAIRS; pair++) {
        counts[SPACED(pair * ITEMS + id)] = 0;
    }
    UNROLLED_FOR(int k = 0; k < KEYS; k++) {
        keys[k] = tile[id * KEYS + k];
        __local uint *word = counts + SPACED((keys[k] >> shift & 7) * ITEMS + id);
        ranks[k] = *word;
        *word = ranks[k] + (keys[k] >> shift & 8 ? 0x10000 : 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR(int i = 0; i < PAIRS; i++) {
        run[i] = total;
        total += counts[SPACED(id * PAIRS + i)];
    }
    uint before = sum_before(total, sums, ITEMS);
    before += sums[ITEMS - 1] << 16;
    UNROLLED_FOR(int i = 0; i < PAIRS; i++) {
        counts[SPACED(id * PAIRS + i)] = before + run[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR(int k = 0; k < KEYS; k++) {
        uint both = ranks[k] + counts[SPACED((keys[k] >> shift & 7) * ITEMS + id)];
        tile[keys[k] >> shift & 8 ? both >> 16 : both & 0xFFFF] = keys[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

__kernel void scatter(__global uint *restrict to, __global const uint *restrict totals,
                      __global const uint *restrict table, __global const uint *restrict from, uint n,
                      uint stretch, uint shift) {
    __local uint tile[TILE], counts[SPACED(PAIRS * ITEMS)], sums[ITEMS], starts[DIGITS], ends[DIGITS];
    uint id = get_local_id(0), end = min((uint)(get_group_id(0) + 1) * stretch, n);
    uint next = sum_before(totals[id], sums, ITEMS) +
                table[id * get_num_groups(0) + get_group_id(0)]; /* for the digit `id` */
    for (uint first = get_group_id(0) * stretch; first < end; first += TILE) {
        uint keys[KEYS];
        UNROLLED_FOR(int k = 0; k < KEYS; k++) {
            keys[k] =
                first + k * ITEMS + id < end ? from[first + k * ITEMS + id] : UINT_MAX; /* which sorts last */
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR(int k = 0; k < KEYS; k++) {
            tile[k * ITEMS + id] = keys[k];
        }
        starts[id] = ends[id] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sort_by_half(tile, counts, sums, shift);
        sort_by_half(tile, counts, sums, shift + HALF);
        UNROLLED_FOR(int k = 0; k < KEYS; k++) {
            uint at = k * ITEMS + id, digit = DIGIT(keys[k] = tile[at]),
                 earlier = DIGIT(tile[at ? at - 1 : 0]);
            if (digit != earlier)
                starts[digit] = ends[earlier] = at;
            if (at == TILE - 1)
                ends[digit] = TILE;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        uint start = starts[id];
        starts[id] = next - start;
        next += ends[id] - start;
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR(int k = 0; k < KEYS; k++) {
            if (first + k * ITEMS + id < end)
                to[starts[DIGIT(keys[k])] + k * ITEMS + id] = keys[k];
        }
    }
}
