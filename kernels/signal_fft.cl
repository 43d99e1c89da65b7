/* Computes forward FFTs of SIDE x SIDE complex numbers each, in one pass over memory. It treats each input as
 * a square, transforms the columns in registers, multiplies by `twiddles`, transposes, and transforms again.
 * `twiddles` holds the real parts of exp(-2 pi i row column / SIDE^2), then the imaginary parts.
 *
 * SIDE  a power of two from 2 to 32
 * VEC   if 1, `shared` uses one work-item per column and transposes in local memory; otherwise `alone` uses
 *       one work-item per transform, which processes VEC columns at a time
 * STREAMING is described in rows.h. */
#define LANE float
#include "rows.h"

enum { POINTS = SIDE * SIDE };

typedef struct {
    Lanes re, im;
} Complex;

/* cos(pi i / 16), which the compiler folds into the code. */
INLINE float cosine(int i) {
    const float quarter[9] = {
        1, 0.98078528F, 0.92387953F, 0.83146961F, 0.70710678F, 0.55557023F, 0.38268343F, 0.19509032F, 0};
    return i <= 8 ? quarter[i < 0 ? -i : i] : -quarter[16 - i];
}

INLINE Complex times(Complex a, Lanes re, Lanes im) {
    Complex product = {a.re * re - a.im * im, a.re * im + a.im * re};
    return product;
}

/* Where `transform` leaves its i-th result: at i with its bits reversed. */
INLINE int place_of(int i) {
    return ((i & 1) << 4 | (i & 2) << 2 | (i & 4) | (i & 8) >> 2 | i >> 4) * SIDE / 32;
}

/* Runs the butterfly stages from `first` to end - 1, on the elements for which (index & mask) == bits. */
INLINE void transform_part(Complex v[SIDE], int first, int end, int mask, int bits) {
    UNROLLED_FOR(int stage = 0; stage < 5; stage++) {
        int span = 16 >> stage;
        UNROLLED_FOR(int i = 0; i < SIDE; i++) {
            if (span >= SIDE || (i & span) || stage < first || stage >= end || (i & mask) != bits)
                continue;
            int angle = (i << stage) % 16;
            Complex a = v[i], b = v[i + span], sum = {a.re + b.re, a.im + b.im};
            Complex difference = {a.re - b.re, a.im - b.im}, turned = {a.im - b.im, b.re - a.re};
            v[i] = sum;
            v[i + span] = angle == 0   ? difference
                          : angle == 8 ? turned
                                       : times(difference, cosine(angle), -cosine(8 - angle));
        }
    }
}

INLINE void transform(Complex v[SIDE]) {
    transform_part(v, 0, 5, 0, 0);
}

INLINE Complex twiddled(Complex v[SIDE], int row, __global const float *twiddles) {
    __global const float *re = twiddles + row * SIDE;
    return row == 0 ? v[0] : times(v[place_of(row)], VECTOR_AT(re), VECTOR_AT(re + POINTS));
}

#if VEC == 1
/* `squares` has SIDE + 1 numbers per work-item. The odd pitch avoids bank conflicts when a column is read. */
__kernel void shared(__global float2 *restrict out, __global const float2 *restrict in,
                     __global const float *restrict twiddles, uint batch, __local float2 *squares) {
    uint column = get_local_id(0) % SIDE, own = get_global_id(0) / SIDE;
    uint first = min(own, batch - 1) * POINTS + column;
    __local float2 *square = squares + (get_local_id(0) - column) * (SIDE + 1);
    Complex v[SIDE];
    UNROLLED_FOR(int row = 0; row < SIDE; row++) {
        float2 number = (in + first)[row * SIDE];
        v[row].re = number.x, v[row].im = number.y;
    }
    transform(v);
    UNROLLED_FOR(int row = 0; row < SIDE; row++) {
        Complex number = twiddled(v, row, twiddles + column);
        square[column * (SIDE + 1) + row] = (float2)(number.re, number.im);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR(int row = 0; row < SIDE; row++) {
        float2 number = square[row * (SIDE + 1) + column];
        v[row].re = number.x, v[row].im = number.y;
    }
    transform(v);
    if (own >= batch)
        return;
    UNROLLED_FOR(int row = 0; row < SIDE; row++) {
        (out + first)[row * SIDE] = (float2)(v[place_of(row)].re, v[place_of(row)].im);
    }
}
#else
#define EVENS(a, b) (Lanes)((a).even, (b).even)
#define ODDS(a, b) (Lanes)((a).odd, (b).odd)

/* Transposes VEC vectors by separating even and odd lanes log2(VEC) times. It takes every second vector of
 * `parts`, that is, either the real or the imaginary parts. */
INLINE void transpose(Lanes *parts) {
    Lanes v[VEC], dealt[VEC];
    UNROLLED_FOR(int i = 0; i < VEC; i++) {
        v[i] = parts[2 * i];
    }
    UNROLLED_FOR(int round = 0; round < (VEC > 8 ? 4 : VEC > 4 ? 3 : VEC / 2); round++) {
        UNROLLED_FOR(int i = 0; i < VEC / 2; i++) {
            dealt[i] = EVENS(v[2 * i], v[2 * i + 1]), dealt[i + VEC / 2] = ODDS(v[2 * i], v[2 * i + 1]);
        }
        UNROLLED_FOR(int i = 0; i < VEC; i++) {
            v[i] = dealt[i];
        }
    }
    UNROLLED_FOR(int i = 0; i < VEC; i++) {
        parts[2 * i] = v[i];
    }
}

INLINE void put_complex(__global float2 *to, Complex number) {
    Lanes low = 0, high = 0;
    low.even = number.re.lo, low.odd = number.im.lo;
    high.even = number.re.hi, high.odd = number.im.hi;
    put_aligned((__global float *)to, low);
    put_aligned((__global float *)to + VEC, high);
}

/* Prefetches VEC numbers. The caller prefetches a later transform in address order, which is faster than by
 * columns. */
INLINE void fetch_piece(__global const float2 *numbers) {
    UNROLLED_FOR(int bytes = 0; bytes < VEC * sizeof(float2); bytes += 64) {
        FETCH_AT(numbers, bytes);
    }
}

/* A whole transform does not fit in a CPU's registers. So the early stages work on every fourth row at a
 * time, and the last two stages on four adjacent rows. */
__kernel void alone(__global float2 *restrict out, __global const float2 *restrict in,
                    __global const float *restrict twiddles, uint batch) {
    size_t first = get_global_id(0) * POINTS;
    if (get_global_id(0) >= batch)
        return;
    Complex square[SIDE / VEC][SIDE], v[SIDE];
    ROLLED_FOR(int column = 0; column < SIDE; column += VEC) {
        UNROLLED_FOR(int group = 0; group < 4; group++) {
            UNROLLED_FOR(int row = group; row < SIDE; row += 4) {
                __global const Lanes *pair = (__global const Lanes *)(in + first + row * SIDE + column);
                fetch_piece(in + first + 2 * POINTS + column * SIDE + (group * SIDE + row) / 4 * VEC);
                v[row].re = EVENS(pair[0], pair[1]), v[row].im = ODDS(pair[0], pair[1]);
            }
            transform_part(v, 0, 3, 3, group);
        }
        UNROLLED_FOR(int four = 0; four < SIDE; four += 4) {
            transform_part(v, 3, 5, ~3, four);
            UNROLLED_FOR(int i = 0; i < 4; i++) {
                int row = place_of(four + i);
                square[row / VEC][column + row % VEC] = twiddled(v, row, twiddles + column);
            }
        }
    }
    ROLLED_FOR(int i = 0; i < 2 * POINTS / (VEC * VEC); i++) {
        transpose((Lanes *)square + i / 2 * 2 * VEC + i % 2);
    }
    ROLLED_FOR(int block = 0; block < SIDE / VEC; block++) {
        UNROLLED_FOR(int group = 0; group < 4; group++) {
            transform_part(square[block], 0, 3, 3, group);
        }
        UNROLLED_FOR(int four = 0; four < SIDE; four += 4) {
            transform_part(square[block], 3, 5, ~3, four);
        }
    }
    UNROLLED_FOR(int i = 0; i < POINTS / VEC; i++) {
        put_complex(out + first + i * VEC, square[i % (SIDE / VEC)][place_of(i / (SIDE / VEC))]);
    }
}
#endif
