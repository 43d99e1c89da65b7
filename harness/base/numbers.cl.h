/* Arithmetic that the host and the device must do alike: this file is both C and OpenCL C. */
#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define NUMBERS_FUNCTION
typedef uint Word;
typedef ulong Wide;
#else
#pragma once
#include <stdint.h>
#define NUMBERS_FUNCTION static inline
typedef uint32_t Word;
typedef uint64_t Wide;
#endif

/* A counter-based generator, so each element can be made independently of the others. The multipliers are
 * those of Wellons's lowbias32. */
NUMBERS_FUNCTION Word random_word(Word seed, Wide index) {
    Word x = (Word)index * 0x9E3779B1U + (Word)(index >> 32) + seed;
    x = (x ^ (x >> 16)) * 0x7FEB352DU;
    x = (x ^ (x >> 15) ^ seed) * 0x846CA68BU;
    return x ^ (x >> 16);
}

/* From `low` up to `low + span`. */
NUMBERS_FUNCTION float random_float(Word word, float low, float span) {
    float scaled = (float)(int)(word >> 8) * 0x1p-24F * span;
    return low + scaled;
}

/* From 0 to `last`. */
NUMBERS_FUNCTION Word random_up_to(Word word, Word last) {
    return (Word)(((Wide)word * last + word) >> 32);
}

/* From -limit to limit, but never 0. */
NUMBERS_FUNCTION int random_nonzero(Word word, Word limit) {
    int value = (int)random_up_to(word, 2 * limit - 1) - (int)limit;
    return value + (value >= 0);
}

/* False where either is NaN or infinite. Works on vectors too. */
#define NUMBERS_CLOSE(got, want, absolute, relative) \
    ((fabs((got) - (want)) <= (absolute) + (relative) * fabs(want)) & (fabs(want) < INFINITY))
