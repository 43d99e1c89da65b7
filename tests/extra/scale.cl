/* y = 2x. With BROKEN, one element is left unwritten. */
__kernel void scale(__global float *y, __global const float *x) {
    size_t i = get_global_id(0);
    if (!BROKEN || i != 4000)
        y[i] = 2 * x[i];
}
