/* Computes c = a b with tiles in local memory. `tiled` needs `a` transposed, and both matrices padded to
 * whole tiles. `pad` prepares them.
 *
 * REAL    float or double
 * VEC     the number of REALs in 16 bytes
 * BM, BN  rows and columns of c per work-group
 * BK      the depth (along k) of the tiles in local memory, which are double-buffered
 * TM, TN  rows and columns of c per work-item
 * BODY    how many steps along k are unrolled; even, and small enough for the instruction cache
 * WHOLE   1 if c consists of whole tiles
 * ASYNC   fill the tiles with NVIDIA's cp.async, which bypasses the registers */
#include "vectors.h"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef VECTOR(REAL, VEC) Reals;
typedef union {
    Reals all;
    REAL lanes[VEC];
} Fragment;

#define ITEMS (BM / TM * (BN / TN))
enum { A_ROW = BM / VEC, B_ROW = BN / VEC, A_LOADS = BK * A_ROW / ITEMS, B_LOADS = BK * B_ROW / ITEMS };
/* A warp of 32 work-items is laid out as 4 rows by 8 columns, so that it reads few distinct vectors, and
 * adjacent ones. */
enum { HIGH = 4, WIDE = 8, SIDE = 32, PASSES = 4 };

/* Copies or transposes `from` into `to`, and fills the rest of `to` with zeros. A work-group of SIDE x (SIDE
 * / PASSES) work-items copies one SIDE x SIDE square. */
__kernel void pad(__global REAL *restrict to, __global const REAL *restrict from, uint rows, uint columns,
                  uint to_rows, uint to_columns, uint transposes) {
    __local REAL square[SIDE][SIDE + 1];
    uint x = get_local_id(0), top = get_group_id(1) * SIDE, left = get_group_id(0) * SIDE;
    UNROLLED_FOR(uint pass = 0; pass < PASSES; pass++) {
        uint y = get_local_id(1) + pass * (SIDE / PASSES), row = (transposes ? left : top) + y,
             column = (transposes ? top : left) + x;
        square[y][x] = row < rows && column < columns ? from[(size_t)row * columns + column] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR(uint pass = 0; pass < PASSES; pass++) {
        uint y = get_local_id(1) + pass * (SIDE / PASSES);
        if (top + y < to_rows)
            to[(size_t)(top + y) * to_columns + left + x] = transposes ? square[x][y] : square[y][x];
    }
}

#ifdef ASYNC
#define START_COPY(to, kept, from)                                                                \
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)(size_t)(to)), "l"(from) \
                 : "memor"                                                                        \
                   "y")
#define END_COPY(to, kept)
#define AWAIT_COPIES asm volatile("cp.async.wait_all;" ::: "memory")
#else
#define START_COPY(to, kept, from) kept = *(from)
#define END_COPY(to, kept) *(to) = kept
#define AWAIT_COPIES
#endif

#define START_TILES(turn)                                                                        \
    UNROLLED_FOR(int i = 0; i < A_LOADS; i++) {                                                  \
        START_COPY(a_tile[turn] + id + i * ITEMS, a_kept[i], a + i * (ITEMS / A_ROW) * a_pitch); \
    }                                                                                            \
    UNROLLED_FOR(int i = 0; i < B_LOADS; i++) {                                                  \
        START_COPY(b_tile[turn] + id + i * ITEMS, b_kept[i], b + i * (ITEMS / B_ROW) * b_pitch); \
    }
#define END_TILES(turn)                                     \
    UNROLLED_FOR(int i = 0; i < A_LOADS; i++) {             \
        END_COPY(a_tile[turn] + id + i * ITEMS, a_kept[i]); \
    }                                                       \
    UNROLLED_FOR(int i = 0; i < B_LOADS; i++) {             \
        END_COPY(b_tile[turn] + id + i * ITEMS, b_kept[i]); \
    }                                                       \
    AWAIT_COPIES;                                           \
    barrier(CLK_LOCAL_MEM_FENCE);
#define READ_FRAGMENTS(side, depth)                                              \
    UNROLLED_FOR(int i = 0; i < TM / VEC; i++) {                                 \
        a_part[side][i].all = a_tile[turn][(depth) * A_ROW + down + i * HIGH];   \
    }                                                                            \
    UNROLLED_FOR(int i = 0; i < TN / VEC; i++) {                                 \
        b_part[side][i].all = b_tile[turn][(depth) * B_ROW + across + i * WIDE]; \
    }

/* The rows are traversed in alternating directions, so that each multiplication reuses an operand of the
 * previous one. */
INLINE void multiply(__private Fragment sums[TM][TN / VEC], __private const Fragment *a,
                     __private const Fragment *b) {
    UNROLLED_FOR(int r = 0; r < TM; r++) {
        UNROLLED_FOR(int j = 0; j < TN; j++) {
            int s = r % 2 ? TN - 1 - j : j;
            sums[r][s / VEC].lanes[s % VEC] += a[r / VEC].lanes[r % VEC] * b[s / VEC].lanes[s % VEC];
        }
    }
}

/* The next tiles, and the next fragments, are fetched while the present ones are multiplied. */
__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void tiled(__global REAL *restrict c,
                                                                       __global const Reals *restrict a,
                                                                       __global const Reals *restrict b,
                                                                       uint m, uint n, uint k) {
    __local Reals a_tile[2][BK * A_ROW], b_tile[2][BK * B_ROW];
    uint id = get_local_id(0), warp = id / (HIGH * WIDE), turn = 0;
    uint down = warp / (BN / TN / WIDE) * (HIGH * TM / VEC) + id / 2 % HIGH;
    uint across = warp % (BN / TN / WIDE) * (WIDE * TN / VEC) + id / (2 * HIGH) % (WIDE / 2) * 2 + id % 2;
    uint a_pitch = (m + BM - 1) / BM * A_ROW, b_pitch = (n + BN - 1) / BN * B_ROW;
    uint top = get_global_id(1) * BM, left = get_global_id(0) / ITEMS * BN;
    a += id / A_ROW * a_pitch + top / VEC + id % A_ROW;
    b += id / B_ROW * b_pitch + left / VEC + id % B_ROW;
    Reals a_kept[A_LOADS], b_kept[B_LOADS];
    Fragment a_part[2][TM / VEC], b_part[2][TN / VEC], sums[TM][TN / VEC];
    UNROLLED_FOR(int i = 0; i < TM * TN / VEC; i++) {
        sums[i % TM][i / TM].all = 0;
    }
    START_TILES(0)
    END_TILES(0)
    READ_FRAGMENTS(0, 0)
    ROLLED_FOR(uint tiles = (k + BK - 1) / BK; tiles > 0; tiles--) {
        if (tiles > 1) { /* else the last is fetched again, and not used */
            a += BK * a_pitch;
            b += BK * b_pitch;
        }
        START_TILES(turn ^ 1)
        ROLLED_FOR(uint done = 0; done < BK - BODY; done += BODY) {
            UNROLLED_FOR(int d = 0; d < BODY; d++) {
                READ_FRAGMENTS((d + 1) % 2, done + d + 1)
                multiply(sums, a_part[d % 2], b_part[d % 2]);
            }
        }
        UNROLLED_FOR(int d = BK - BODY; d < BK - 1; d++) {
            READ_FRAGMENTS((d + 1) % 2, d + 1)
            multiply(sums, a_part[d % 2], b_part[d % 2]);
        }
        turn ^= 1;
        END_TILES(turn)
        READ_FRAGMENTS(0, 0)
        multiply(sums, a_part[1], b_part[1]);
    }
    UNROLLED_FOR(int r = 0; r < TM; r++) {
        UNROLLED_FOR(int v = 0; v < TN / VEC; v++) {
            uint row = top + (down + r / VEC * HIGH) * VEC + r % VEC,
                 column = left + (across + v * WIDE) * VEC;
            __global REAL *to = c + (size_t)row * n + column;
#if WHOLE
            *(__global Reals *)to = sums[r][v].all;
#else
            UNROLLED_FOR(int lane = 0; lane < VEC; lane++) {
                if (row < m && column + lane < n)
                    to[lane] = sums[r][v].lanes[lane];
            }
#endif
        }
    }
}
