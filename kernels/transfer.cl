/* Minimal kernels whose output can still be checked, for timing transfers, launches and builds.
 *
 * STATEMENTS  the number of statements in `scramble`, which gives the compiler work: 1, 16 or 256 */

__kernel void produce(__global float *y, uint n) {
    size_t i = get_global_id(0);
    if (i < n)
        y[i] = as_float((uint)i * 2654435761U >> 9 | 0x3F800000U);
}

__kernel void tick(__global uint *count) {
    count[0]++;
}

#ifdef STATEMENTS
#define TIMES_1(statement) statement
#define TIMES_4(statement) statement statement statement statement
#define TIMES_16(statement) TIMES_4(TIMES_4(statement))
#define TIMES_256(statement) TIMES_16(TIMES_16(statement))
#define TIMES_OF(count, statement) TIMES_##count(statement)
#define TIMES(count, statement) TIMES_OF(count, statement)

__kernel void scramble(__global uint *word) {
    uint x = word[0];
    TIMES(STATEMENTS, x = (x ^ x >> 15) * 2654435761U;)
    word[0] = x;
}
#endif
