/* The answers of suites/peak.lua, written plainly and with no code of the tuned kernels. */

/* Each iteration adds the dot product of the word's own signed bytes with those of the first factor. */
__kernel void int8_dot(__global uint *y, __global const uint *x, __global const uint *factors, uint n,
                       uint iterations) {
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
