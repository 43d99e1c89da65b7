/* Reference kernels for suites/peak.lua. They share no code with the tuned kernels.
 *
 * NUMBER  the type of the multiply-adds
 * HALF    the arrays hold halves. The numbers are whole and small, so float gives the same. */

#ifdef FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifdef HALF
typedef half Stored;
#define LOAD(array, i) vload_half(i, array)
#define STORE(array, i, value) vstore_half(value, i, array)
#else
typedef NUMBER Stored;
#define LOAD(array, i) (array)[i]
#define STORE(array, i, value) ((array)[i] = (value))
#endif

/* `factors` holds each of a, b and c `copies` times. */
__kernel void multiply_adds(__global Stored *y, __global const Stored *x, __global const Stored *factors,
                            uint copies, uint n, uint iterations) {
    uint i = get_global_id(0);
    if (i >= n)
        return;
    NUMBER a = LOAD(factors, 0), b = LOAD(factors, copies), c = LOAD(factors, 2 * copies), own = LOAD(x, i);
    for (uint pair = 0; pair < iterations / 2; pair++)
        own = a * (a * own + b) + c;
    STORE(y, i, own);
}

/* Each iteration adds the dot product of the word's own signed bytes with those of the first factor. */
__kernel void int8_dot(__global uint *y, __global const uint *x, __global const uint *factors, uint copies,
                       uint n, uint iterations) {
    uint i = get_global_id(0);
    if (i >= n)
        return;
    int4 weights = convert_int4(as_char4(factors[0]));
    uint word = x[i];
    for (uint iteration = 0; iteration < iterations; iteration++) {
        int4 products = convert_int4(as_char4(word)) * weights;
        word += products.s0 + products.s1 + products.s2 + products.s3;
    }
    y[i] = word;
}

/* a is 16x16 and row-major. Each tile of b is 16x8 and column-major, and each of d is 16x8 and row-major. */
__kernel void tensor(__global float *d, __global const half *a, __global const half *b, uint iterations) {
    size_t i = get_global_id(0), tile = i / 128, row = i / 8 % 16, column = i % 8;
    float product = 0;
    for (int k = 0; k < 16; k++)
        product += vload_half(16 * row + k, a) * vload_half(128 * tile + 16 * column + k, b);
    d[i] = iterations * product;
}
