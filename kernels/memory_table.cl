/* Computes n sums over a small table. Each sum reads READS words in each of `rounds` rounds. Neighbouring
 * sums read words that are `stride` apart, so 0 is a broadcast, and 32 hits a single bank of a GPU's local
 * memory.
 *
 * SPACE       the address space that the table is read from: global, constant or local
 * IN_LOCAL    each work-group first copies the table to local memory
 * IN_PROGRAM  the table is compiled in from the macro TABLE, and the argument is ignored
 * VEC         sums per work-item; must be 1 unless the stride is 1 */
#include "vectors.h"

enum { STARTS = 1024, READS = 16, READ_STEP = 64, ROUND_STEP = 16, WORDS = STARTS + READS * READ_STEP };

typedef VECTOR(uint, VEC) Words;

Words look_up(SPACE const Words *table, uint start, uint rounds) {
    Words sums[2] = {0, 0};
    ROLLED_FOR(uint turn = 0; turn < rounds; turn++, start += ROUND_STEP / VEC) {
        SPACE const Words *first = table + start % (STARTS / VEC);
        UNROLLED_FOR(int k = 0; k < READS; k++) {
            sums[k % 2] += first[k * READ_STEP / VEC];
        }
    }
    return sums[0] + sums[1];
}

#ifdef IN_PROGRAM
__constant uint in_program[WORDS] __attribute__((aligned(64))) = {TABLE};
#endif

#ifdef IN_LOCAL
#define GIVEN global
#else
#define GIVEN SPACE
#endif

__kernel void sum_table(__global Words *restrict y, GIVEN const Words *restrict given, uint n, uint stride,
                        uint rounds) {
#ifdef IN_LOCAL
    __local Words table[WORDS / VEC];
    for (uint i = get_local_id(0); i < WORDS / VEC; i += get_local_size(0))
        table[i] = given[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#elif defined(IN_PROGRAM)
    SPACE const Words *table = (SPACE const Words *)in_program;
#else
    SPACE const Words *table = given;
#endif
    uint id = get_global_id(0);
    if (id * VEC < n)
        y[id] = look_up(table, id * stride, rounds);
}
