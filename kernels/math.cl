/* Times the precise, half_ and native_ versions of a built-in function, with one kernel each. Each of the n
 * outputs sums the function at `repeats` points 1/256 apart, so memory is not the limit. The kernel also
 * stores the function's value at `probes` points, where the host measures its error. Arrays are padded to
 * whole vectors.
 *
 * PRECISE, HALF, NATIVE  the three function names, in full because a driver may define them as macros;
 *                        `divide` is x / y
 * BINARY                 the function takes a second argument, x + other
 * VEC                    outputs per work-item */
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
