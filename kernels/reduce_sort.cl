/* One pass of a least-significant-digit radix sort of 32-bit keys. `count` fills a table with one row per
 * digit and one column per chunk of `stretch` keys. `scan_rows` scans it, and `scatter` moves the keys
 * stably.
 *
 * BITS   bits per digit
 * KEYS   0 gives each work-item one chunk; for other values, see reduce_sort_tiled.cl
 * LINES  on a CPU, buffer each digit's keys until they fill this many cache lines, and write those with
 *        non-temporal stores */
#include "reduce_rows.cl"
#include "vectors.h"

enum { DIGITS = 1 << BITS };
#define DIGIT(key) ((key) >> shift & (DIGITS - 1))

#if KEYS
#include "reduce_sort_tiled.cl"
#else
__kernel void count(__global uint *restrict table, __global const uint *restrict from, uint n, uint stretch,
                    uint shift) {
    uint counts[DIGITS], column = get_global_id(0), columns = (n + stretch - 1) / stretch;
    if (column >= columns)
        return;
    for (uint digit = 0; digit < DIGITS; digit++)
        counts[digit] = 0;
    size_t i = column * stretch, end = min((column + 1) * stretch, n);
#ifdef LINES
    /* The digits are computed with vectors and read back as scalars, which is cheaper than extracting each
     * vector's lanes. */
    ROLLED_FOR(; i + 64 <= end; i += 64) {
        uint16 digits[4];
        UNROLLED_FOR(int k = 0; k < 4; k++) {
            FETCH_AHEAD(from + i + 16 * k);
            digits[k] = DIGIT(((__global const uint16 *)(from + i))[k]);
        }
        ROLLED_FOR(const uint *digit = (uint *)digits; digit < (uint *)digits + 64; digit += 16) {
            UNROLLED_FOR(int k = 0; k < 16; k++) {
                counts[digit[k]]++;
            }
        }
    }
#endif
    for (; i < end; i++)
        counts[DIGIT(from[i])]++;
    for (uint digit = 0; digit < DIGITS; digit++)
        table[digit * columns + column] = counts[digit];
}

#ifdef LINES
enum { HELD = 16 * LINES };

typedef union {
    uint16 lines[LINES];
    uint keys[HELD];
} Held;

/* Stores keys one at a time. This is for the ends of a digit's output range, whose cache lines other ranges
 * share. */
void put_singly(__global uint *to, const Held *held, uint first, uint end) {
    ROLLED_FOR(uint at = first; at < end; at++) {
        to[at] = held->keys[at % HELD];
    }
}

INLINE void scatter_lines(__global uint *to, uint next[DIGITS], __global const uint *from, uint count,
                          uint shift) {
    Held held[DIGITS];
    uint first[DIGITS];
    for (uint digit = 0; digit < DIGITS; digit++)
        first[digit] = next[digit];
    _Pragma("unroll 4") for (size_t i = 0; i < count; i++) {
        uint key = from[i], digit = DIGIT(key), at = next[digit]++;
        held[digit].keys[at % HELD] = key;
        if (++at % HELD != 0)
            continue;
        if (at - HELD < first[digit]) {
            put_singly(to, held + digit, first[digit], at);
            continue;
        }
        UNROLLED_FOR(int k = 0; k < LINES; k++) {
            STORE_PAST_CACHE(held[digit].lines[k], (__global uint16 *)(to + at - HELD) + k);
        }
    }
    for (uint digit = 0; digit < DIGITS; digit++)
        put_singly(to, held + digit, max(first[digit], next[digit] / HELD * HELD), next[digit]);
}
#endif

__kernel void scatter(__global uint *restrict to, __global const uint *restrict totals,
                      __global const uint *restrict table, __global const uint *restrict from, uint n,
                      uint stretch, uint shift) {
    uint next[DIGITS], column = get_global_id(0), columns = (n + stretch - 1) / stretch;
    if (column >= columns)
        return;
    for (uint digit = 0, before = 0; digit < DIGITS; before += totals[digit++])
        next[digit] = before + table[digit * columns + column];
#ifdef LINES
    scatter_lines(to, next, from + column * stretch, min(stretch, n - column * stretch), shift);
#else
    for (size_t i = column * stretch, end = min((column + 1) * stretch, n); i < end; i++) {
        uint key = from[i];
        __global uint *place = to + next[DIGIT(key)]++;
        if (BITS > 4) /* more streams than a CPU's prefetcher follows */
            FETCH_AT(place, 64);
        *place = key;
    }
#endif
}
#endif
