/* Helpers that process the rows of an image VEC numbers at a time. Define LANE, the element type, first. Each
 * input row starts at a multiple of 64 bytes, so a whole vector can be loaded at its end. Outputs have no
 * such padding.
 *
 * VEC        the vector width
 * STREAMING  use non-temporal stores
 * ALIGNED    load a window as aligned vectors and shift it in registers, instead of one unaligned load per
 *            shift */
#ifndef ROWS_H
#define ROWS_H
#include "vectors.h"

typedef VECTOR(LANE, VEC) Lanes;

#define VECTOR_AT(pointer) (*(__global const Lanes *)(pointer))

/* These shift v by one lane. PRECEDING gives each lane its left neighbour, and FOLLOWING its right
 * neighbour. */
#if VEC == 1
#define PRECEDING(first, v) (first)
#define FOLLOWING(v, last) (last)
#elif VEC == 2
#define PRECEDING(first, v) (Lanes)(first, (v).s0)
#define FOLLOWING(v, last) (Lanes)((v).s1, last)
#elif VEC == 4
#define PRECEDING(first, v) (Lanes)(first, (v).s012)
#define FOLLOWING(v, last) (Lanes)((v).s123, last)
#elif VEC == 8
#define PRECEDING(first, v) (Lanes)(first, (v).s012, (v).s3456)
#define FOLLOWING(v, last) (Lanes)((v).s1234, (v).s567, last)
#else
#define PRECEDING(first, v) (Lanes)(first, (v).s012, (v).s3456, (v).s789abcde)
#define FOLLOWING(v, last) (Lanes)((v).s12345678, (v).s9abc, (v).sdef, last)
#endif

/* fmin and fmax must ignore a NaN, which costs three instructions on x86 instead of one. */
#ifdef __x86_64__
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#else
#define LESSER fmin
#define GREATER fmax
#endif

INLINE void put_aligned(__global LANE *to, Lanes v) {
#ifdef STREAMING
    STORE_PAST_CACHE(v, (__global Lanes *)to);
#else
    *(__global Lanes *)to = v;
#endif
}

/* Stores at most `room` lanes, from out[at] on. */
INLINE void put(__global LANE *out, uint at, Lanes v, int room) {
    if (room >= VEC && at % VEC == 0) {
        put_aligned(out + at, v);
    } else if (VEC > 4 && room >= VEC) {
        STORE(VEC, v, out + at);
    } else {
        LANE lanes[VEC];
        STORE(VEC, v, lanes);
#if VEC > 4
#pragma unroll 1
#endif
        for (int i = 0; i < VEC; i++)
            if (i < room)
                out[at + i] = lanes[i];
    }
}

#ifdef WINDOW
/* shifted[i] is the vector that starts at from[i]. `from` is aligned. */
INLINE void load_window(Lanes shifted[WINDOW], __global const LANE *from) {
#ifdef ALIGNED
    LANE window[(WINDOW + 2 * VEC - 2) / VEC * VEC];
    UNROLLED_FOR(int i = 0; i < WINDOW + VEC - 1; i += VEC) {
        STORE(VEC, VECTOR_AT(from + i), window + i);
    }
    shifted[0] = VECTOR_AT(from);
    UNROLLED_FOR(int i = 1; i < WINDOW; i++) {
        shifted[i] = FOLLOWING(shifted[i - 1], window[i + VEC - 1]);
    }
#else
    UNROLLED_FOR(int i = 0; i < WINDOW; i++) {
        shifted[i] = LOAD(VEC, from + i);
    }
#endif
}
#endif

#endif
