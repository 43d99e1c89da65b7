/* Computes y[TO + i] = x[FROM + STRIDE * i] for n floats.
 *
 * VEC        floats per work-item
 * STREAMING  use non-temporal stores, if the destination is aligned */
#include "vectors.h"

typedef VECTOR(float, VEC) Floats;

Floats fetch(__global const float *restrict x) {
#if STRIDE == 1 && FROM % VEC == 0
    return *(__global const Floats *)x;
#elif STRIDE == 1
    return LOAD(VEC, x);
#else
    float lanes[VEC];
    UNROLLED_FOR(int lane = 0; lane < VEC; lane++) {
        lanes[lane] = x[lane * STRIDE];
    }
    return LOAD(VEC, lanes);
#endif
}

void put(Floats floats, __global float *restrict y) {
#if TO % VEC != 0
    STORE(VEC, floats, y);
#elif defined(STREAMING)
    STORE_PAST_CACHE(floats, (__global Floats *)y);
#else
    *(__global Floats *)y = floats;
#endif
}

__kernel void move(__global float *restrict y, __global const float *restrict x, uint n) {
    size_t i = get_global_id(0) * VEC;
    if (i + VEC <= n) {
        put(fetch(x + FROM + STRIDE * i), y + TO + i);
    } else {
        ROLLED_FOR(; i < n; i++) {
            y[TO + i] = x[FROM + STRIDE * i];
        }
    }
}
