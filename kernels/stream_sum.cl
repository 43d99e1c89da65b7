/* Sums b, or b * c, to one float. `partial_sum` or `partial_dot` stores one sum per work-group, and `finish`
 * adds those. Each work-group covers one contiguous chunk of the array, in `passes` iterations.
 *
 * VEC     floats per load
 * UNROLL  accumulators per work-item, and thus loads in flight
 * APART   each accumulator reads its own region of the chunk, because a CPU prefetches more data from several
 *         streams than from one */
#include "groups.h"
#include "vectors.h"

typedef VECTOR(float, VEC) Floats;

#ifdef APART
#define SUM_APART(TERM)                                                           \
    if (end == (get_group_id(0) + 1) * stretch) {                                 \
        for (size_t part = step * passes, last = i + part; i < last; i += step) { \
            UNROLLED_FOR(int k = 0; k < UNROLL; k++) {                            \
                own[k] += TERM(Floats, i + k * part);                             \
            }                                                                     \
        }                                                                         \
        i = end;                                                                  \
    }
#else
#define SUM_APART(TERM)
#endif

/* The kernel stores its number of work-groups in groups[0], because the host cannot know it when the driver
 * chooses the local size. */
#define PARTIAL(TERM)                                                  \
    size_t step = get_local_size(0), stretch = step * UNROLL * passes, \
           i = get_group_id(0) * stretch + get_local_id(0);            \
    size_t end = min((ulong)(get_group_id(0) + 1) * stretch, n / VEC); \
    Floats own[UNROLL];                                                \
    UNROLLED_FOR(int k = 0; k < UNROLL; k++) {                         \
        own[k] = 0;                                                    \
    }                                                                  \
    SUM_APART(TERM)                                                    \
    for (; i + (UNROLL - 1) * step < end; i += UNROLL * step) {        \
        UNROLLED_FOR(int k = 0; k < UNROLL; k++) {                     \
            own[k] += TERM(Floats, i + k * step);                      \
        }                                                              \
    }                                                                  \
    for (; i < end; i += step)                                         \
        own[0] += TERM(Floats, i);                                     \
    UNROLLED_FOR(int k = 1; k < UNROLL; k++) {                         \
        own[0] += own[k];                                              \
    }                                                                  \
    float total = SUM_LANES(VEC, own[0]);                              \
    if (get_global_id(0) == 0) {                                       \
        for (size_t rest = n / VEC * VEC; rest < n; rest++)            \
            total += TERM(float, rest);                                \
        groups[0] = get_num_groups(0);                                 \
    }                                                                  \
    total = sum_of_group(total, sums);                                 \
    if (get_local_id(0) == 0)                                          \
        partials[get_group_id(0)] = total;

#define ELEMENT(Type, i) ((__global const Type *)b)[i]
#define PRODUCT(Type, i) (((__global const Type *)b)[i] * ((__global const Type *)c)[i])

__kernel void partial_sum(__global float *partials, __global uint *groups, __local float *sums, uint passes,
                          ulong n, __global const float *restrict b){PARTIAL(ELEMENT)}

__kernel void partial_dot(__global float *partials, __global uint *groups, __local float *sums, uint passes,
                          ulong n, __global const float *restrict b,
                          __global const float *restrict c){PARTIAL(PRODUCT)}

__kernel void finish(__global float *total, __global const float *restrict partials,
                     __global const uint *restrict groups, __local float *sums) {
    uint count = groups[0], step = get_local_size(0);
    float4 own = 0;
    for (uint i = get_local_id(0); i < count / 4; i += step)
        own += ((__global const float4 *)partials)[i];
    for (uint i = count / 4 * 4 + get_local_id(0); i < count; i += step)
        own.s0 += partials[i];
    float sum = sum_of_group(SUM_LANES(4, own), sums);
    if (get_local_id(0) == 0)
        total[0] = sum;
}
