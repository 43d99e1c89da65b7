/* A built-in function in its three flavours, one kernel each. Each of n sums adds it up at `repeats` points
 * 1/256 apart, which keeps memory out of the way. The first `probes` numbers also leave one plain value each,
 * whose error the host measures. Arrays are padded to whole vectors.
 *
 * PRECISE, HALF, NATIVE  the three names, whole, since a driver may make macros of them; `divide` is x / y
 * BINARY                 they take a second argument, which is x + other
 * VEC                    numbers in each work-item */
#include "vectors.h"

typedef VECTOR(float, VEC) Floats;

#define divide(x, y) ((x) / (y))

#ifdef BINARY
#define APPLY(function, x) function(x, (Floats)(other) + (x))
#else
#define APPLY(function, x) function(x)
#endif

#define SUMMING(name, function)                                                                        \
    __kernel void name(__global Floats *restrict sums, __global Floats *restrict values,               \
                       __global const Floats *restrict starts, __global const Floats *restrict points, \
                       uint n, uint probes, uint repeats, float low, float other) {                    \
        uint id = get_global_id(0);                                                                    \
        if (id * VEC >= n)                                                                             \
            return;                                                                                    \
        Floats x = low + starts[id] * 0x1p-8F, total = 0;                                              \
        _Pragma("unroll 2") for (uint k = 0; k < repeats; k++, x += 0x1p-8F) {                         \
            total += APPLY(function, x);                                                               \
        }                                                                                              \
        sums[id] = total;                                                                              \
        if (id * VEC < probes)                                                                         \
            values[id] = APPLY(function, points[id]);                                                  \
    }

SUMMING(sum_precise, PRECISE)
SUMMING(sum_half, HALF)
SUMMING(sum_native, NATIVE)
