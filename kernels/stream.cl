/* Measures memory bandwidth with copy, scale, add, triad and write, on n floats.
 *
 * VEC        floats per access
 * UNROLL     accesses per work-item; they are one local size apart, so that accesses stay coalesced
 * STREAMING  use non-temporal stores */
#include "vectors.h"

typedef VECTOR(float, VEC) Floats;

#ifdef STREAMING
#define PUT(value, pointer) STORE_PAST_CACHE(value, pointer)
#else
#define PUT(value, pointer) (*(pointer) = (value))
#endif

/* Sets a[i] to FORMULA(AT), where AT(x) reads x at i. It uses whole vectors, and scalars at the end of the
 * array. All of a work-item's loads come before its stores, so that they are in flight together. */
#define STREAM(FORMULA)                                                                         \
    size_t step = get_local_size(0), first = get_group_id(0) * step * UNROLL + get_local_id(0); \
    if ((get_group_id(0) + 1) * step * (UNROLL * VEC) <= n) {                                   \
        Floats results[UNROLL];                                                                 \
        UNROLLED_FOR(int k = 0; k < UNROLL; k++) {                                              \
            size_t i = first + k * step;                                                        \
            results[k] = FORMULA(VECTOR_AT, VEC);                                               \
        }                                                                                       \
        UNROLLED_FOR(int k = 0; k < UNROLL; k++) {                                              \
            PUT(results[k], (__global Floats *)a + first + k * step);                           \
        }                                                                                       \
    } else {                                                                                    \
        ROLLED_FOR(int k = 0; k < UNROLL * VEC; k++) {                                          \
            size_t i = (first + k / VEC * step) * VEC + k % VEC;                                \
            if (i < n)                                                                          \
                a[i] = FORMULA(SCALAR_AT, 1);                                                   \
        }                                                                                       \
    }
#define VECTOR_AT(x) ((__global const Floats *)(x))[i]
#define SCALAR_AT(x) (x)[i]

#define COPY(AT, width) AT(b)
#define SCALE(AT, width) (s * AT(b))
#define ADD(AT, width) (AT(b) + AT(c))
#define TRIAD(AT, width) (AT(b) + s * AT(c))
/* Scrambled floats from 1 to 2, which no memory can compress. */
#define WRITE(AT, width)    \
    VECTOR(as_float, width) \
    (((uint)i * width + (VECTOR(uint, width))(LANES(width))) * 2654435761U >> 9 | 0x3F800000U)

__kernel void copy(__global float *restrict a, __global const float *restrict b, ulong n){STREAM(COPY)}

__kernel
    void scale(__global float *restrict a, __global const float *restrict b, float s, ulong n){STREAM(SCALE)}

__kernel void add(__global float *restrict a, __global const float *restrict b,
                  __global const float *restrict c, ulong n){STREAM(ADD)}

__kernel void triad(__global float *restrict a, __global const float *restrict b,
                    __global const float *restrict c, float s, ulong n){STREAM(TRIAD)}

__kernel void fill(__global float *restrict a, ulong n) {
    STREAM(WRITE)
}
