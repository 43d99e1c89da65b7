/* Measures peak arithmetic. Each of n numbers goes through `iterations` dependent multiply-adds in a register
 * and is then stored, so the output depends on every iteration, chain and lane. The factors are passed at run
 * time, so the compiler cannot fold them.
 *
 * FP32, FP64, FP16, INT32, INT8_DOT  the kind of arithmetic; define one
 * PTX                                use NVIDIA's instruction for FP16 (two numbers per lane) or INT8_DOT
 * VEC                                the vector width
 * CHAINS                             independent vectors per work-item
 * BODY                               the approximate number of vector operations in the loop body */
#include "vectors.h"

#if defined(FP64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LANE double
#elif defined(FP16) && !defined(PTX)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define LANE half
#elif defined(FP32)
#define LANE float
#else
#define LANE uint
#endif

typedef VECTOR(LANE, VEC) Lanes;

#if defined(INT8_DOT) && !defined(PTX) && defined(cl_arm_integer_dot_product_accumulate_int8)
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_accumulate_int8 : enable
#define DOT(x, a) arm_dot_acc(as_char4(x), as_char4(a), as_int(x))
#else
#define DOT(x, a) (dot(as_char4(x), as_char4(a)) + as_int(x))
#endif

#if defined(FP16) && defined(PTX)
#define ITERATE(x, a, b) asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(x) : "r"(a), "r"(b))
#elif defined(INT8_DOT) && defined(PTX)
#define ITERATE(x, a, b) asm("dp4a.s32.s32 %0, %0, %1, %0;" : "+r"(x) : "r"(a))
#elif defined(INT8_DOT)
#define ITERATE(x, a, b) (x = as_uint(DOT(x, a)))
#else
#define ITERATE(x, a, b) (x = x * a + b)
#endif

/* A power of two, so that it divides `iterations`. */
#define PAIRS (BODY / 2 / (CHAINS > 8 ? 16 : CHAINS > 4 ? 8 : CHAINS > 2 ? 4 : CHAINS))

/* `factors` holds a, b and c: the iterations are x = a x + b and x = a x + c in turn. */
__kernel void peak(__global Lanes *restrict y, __global const Lanes *restrict x,
                   __global const LANE *restrict factors, uint items, uint iterations) {
    size_t id = get_global_id(0);
    Lanes a = factors[0], b = factors[1], c = factors[2], own[CHAINS];
    UNROLLED_FOR(int chain = 0; chain < CHAINS; chain++) {
        own[chain] = x[chain * (size_t)items + id];
    }
    ROLLED_FOR(uint left = iterations / (2 * PAIRS); left > 0; left--) {
        UNROLLED_FOR(int pair = 0; pair < PAIRS; pair++) {
            UNROLLED_FOR(int chain = 0; chain < CHAINS; chain++) {
                ITERATE(own[chain], a, b);
            }
            UNROLLED_FOR(int chain = 0; chain < CHAINS; chain++) {
                ITERATE(own[chain], a, c);
            }
        }
    }
    UNROLLED_FOR(int chain = 0; chain < CHAINS; chain++) {
        y[chain * (size_t)items + id] = own[chain];
    }
}
