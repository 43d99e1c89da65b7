/* a = b + 3c on n floats: the kernel that clsweep and Kernel Tuner both sweep.
 *   VEC      floats in a vector
 *   UNROLL   vectors for each work-item
 *   STRIDED  1: an item's vectors lie a global size apart; 0: side by side
 *   FORM     0 to 3: ways to write the sum, so that there can be hundreds of distinct programs */
#ifndef STRIDED
#define STRIDED 1
#endif
#ifndef FORM
#define FORM 0
#endif
#define JOIN(left, right) left##right
#define VECTOR(width) JOIN(float, width)
typedef float float1;
typedef VECTOR(VEC) Vector;

Vector sum(Vector b, Vector c) {
    return FORM == 0   ? b + 3.0f * c
           : FORM == 1 ? mad((Vector)3.0f, c, b)
           : FORM == 2 ? (b + c) + 2.0f * c
                       : (b - c) + 4.0f * c;
}

__kernel void triad(__global Vector *a, __global const Vector *b, __global const Vector *c, uint n) {
#pragma unroll
    for (uint k = 0; k < UNROLL; k++) {
        size_t i = STRIDED ? get_global_id(0) + k * get_global_size(0) : get_global_id(0) * UNROLL + k;
        /* Powers of two divide the work evenly, and so need no guard. */
        if ((UNROLL & (UNROLL - 1)) == 0 || i < n / VEC)
            a[i] = sum(b[i], c[i]);
    }
}
