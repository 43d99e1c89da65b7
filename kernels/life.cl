/* Computes one generation of the Game of Life. Cells outside the board are dead, whatever a row's padding
 * holds. `plain` computes one cell per work-item, and `words` computes all cells of a 32-bit word at once.
 *
 * BITS   bits per cell, 8 or 1; the lowest bit says whether the cell is alive
 * IMAGE  the boards are images, with one cell per pixel for `plain` and four words per pixel for `words`
 * ROWS   rows per work-item; they share their neighbour counts
 * INNER  away from the board's edges, load the neighbouring words as vectors too, and skip the masking
 * VEC and STREAMING are described in rows.h. */
#define LANE uint
#include "rows.h"

enum { CELLS = 32 / BITS };

#ifdef IMAGE
#define OLD_BOARD(type) __read_only image2d_t
#define NEW_BOARD(type) __write_only image2d_t
__constant sampler_t EXACT = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#define PIXEL(column, y) read_imageui(board, EXACT, (int2)(column, y))
#define GET_CELL(column, y) PIXEL(column, y).s0
#define GET_WORDS(word, y) PIXEL((word) / 4, y)
#define GET_WORD(word, y, lane) PIXEL((word) / 4, y).lane
#define SET_CELL(column, y, cell) write_imageui(next, (int2)(column, y), (uint4)(cell))
#define SET_WORDS(word, y, cells) write_imageui(next, (int2)((word) / 4, y), cells)
#else
#define OLD_BOARD(type) __global const type *restrict
#define NEW_BOARD(type) __global type *restrict
#define GET_CELL(column, y) board[(size_t)(y) * pitch * CELLS + (column)]
#define GET_WORDS(word, y) VECTOR_AT(&GET_WORD(word, y, s0))
#define GET_WORD(word, y, lane) ((__global const uint *)board)[(y) * pitch + (word)]
#define SET_CELL(column, y, cell) (next[(size_t)(y) * pitch * CELLS + (column)] = (cell))
#define SET_WORDS(word, y, cells) put_aligned((__global uint *)next + ((y) * pitch + (word)), cells)
#endif

/* `pitch` counts words. */
__kernel void plain(NEW_BOARD(uchar) next, OLD_BOARD(uchar) board, int width, int height, int pitch) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= pitch * CELLS || y >= height)
        return;
    uint block = 0;
    UNROLLED_FOR(int i = 0; i < 9; i++) {
        int column = x + i % 3 - 1, row = y + i / 3 - 1;
        if (column >= 0 && column < width && row >= 0 && row < height)
            block += GET_CELL(column, row) & 1;
    }
    SET_CELL(x, y, x < width && (block == 3 || (block == 4 && (GET_CELL(x, y) & 1))));
}

/* A run of cells. For each cell, `ones` and `twos` count the live cells among it and its left and right
 * neighbours. */
typedef struct {
    Lanes cells, ones, twos; /* a byte has room for the whole count in `ones` */
} Row;

#if BITS == 8
#define LOWEST_BITS 0x01010101U
#define NUMBER uchar

INLINE Row count(Lanes west, Lanes cells, Lanes east) {
    Row row = {cells, west + cells + east, (Lanes)0};
    return row;
}

/* A cell lives where (neighbours | cell) is 3. */
INLINE Lanes rule(Row above, Row own, Row below) {
    Lanes neighbours = above.ones + own.ones + below.ones - own.cells;
    return (16 * LOWEST_BITS - ((neighbours | own.cells) ^ 3 * LOWEST_BITS)) >> 4;
}
#else
#define LOWEST_BITS 0xFFFFFFFFU
#define NUMBER uint
#define CARRY(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))

INLINE Row count(Lanes west, Lanes cells, Lanes east) {
    Row row = {cells, west ^ cells ^ east, CARRY(west, cells, east)};
    return row;
}

/* The 3x3 block has ones + 2 (carry + twos) + 4 fours live cells. A cell is alive next if that is 3, or if it
 * is 4 and the cell is alive now. */
INLINE Lanes rule(Row above, Row own, Row below) {
    Lanes ones = above.ones ^ own.ones ^ below.ones, carry = CARRY(above.ones, own.ones, below.ones);
    Lanes twos = above.twos ^ own.twos ^ below.twos, fours = CARRY(above.twos, own.twos, below.twos);
    return (ones & (carry ^ twos) & ~fours) | (own.cells & ~ones & ~(carry ^ twos) & (carry ^ fours));
}
#endif

/* The lowest bit of each cell that is on the board, for the vector that starts at `word`. */
INLINE Lanes on_board(int word, int width) {
    if ((word + VEC) * CELLS <= width)
        return LOWEST_BITS;
    Lanes whole = width / CELLS, index = word + (Lanes)(LANES(VEC)), part = (1U << width % CELLS * BITS) - 1;
    return (index < whole ? ~(Lanes)0 : index == whole ? part : (Lanes)0) & LOWEST_BITS;
}

/* Returns the 32 bits of high:low that start at bit `shift`. A plain | would compile to a funnel shift, which
 * Oclgrind cannot run. */
INLINE Lanes joined(Lanes low, Lanes high, uint shift) {
    return bitselect(high << (32 - shift), low >> shift, (Lanes)(~0U >> shift));
}

INLINE Row row_of(Lanes west, Lanes cells, Lanes east) {
    return count(joined(west, cells, 32 - BITS), cells, joined(cells, east, BITS));
}

#ifdef INNER
/* Computes the words in the interior of the board. Returns the first word that it did not compute. */
INLINE int step_inner(__global NUMBER *next, __global const NUMBER *board, int word, int top, int width,
                      int pitch) {
    ROLLED_FOR(; (word + VEC + 1) * CELLS <= width; word += get_global_size(0) * VEC) {
        Row rows[ROWS + 2];
        UNROLLED_FOR(int i = 0; i < ROWS + 2; i++) {
            __global const uint *from = &GET_WORD(word, top + i - 1, s0);
            if (i >= 2)
                FETCH_AT(from, ROWS * sizeof(uint) * pitch);
            rows[i] = row_of(LOAD(VEC, from - 1) & LOWEST_BITS, VECTOR_AT(from) & LOWEST_BITS,
                             LOAD(VEC, from + 1) & LOWEST_BITS);
            if (i >= 2)
                SET_WORDS(word, top + i - 2, rule(rows[i - 2], rows[i - 1], rows[i]) & LOWEST_BITS);
        }
    }
    return word;
}
#endif

__kernel void words(NEW_BOARD(NUMBER) next, OLD_BOARD(NUMBER) board, int width, int height, int pitch) {
    int top = get_global_id(1) * ROWS;
    ROLLED_FOR(int word = get_global_id(0) * VEC; word < pitch; word += get_global_size(0) * VEC) {
#ifdef INNER
        if (word > 0 && top > 0 && top + ROWS < height &&
            (word = step_inner(next, board, word, top, width, pitch)) >= pitch)
            break;
#endif
        Lanes mask = on_board(word, width);
        uint has_west = word > 0 ? LOWEST_BITS : 0, has_east = (word + VEC) * CELLS < width;
        int west_word = max(word - 1, 0), east_word = min(word + VEC, pitch - 1);
        Row rows[ROWS + 2];
        UNROLLED_FOR(int i = 0; i < ROWS + 2; i++) {
            int y = clamp(top + i - 1, 0, height - 1);
            uint is_row = y == top + i - 1 ? ~0U : 0;
            Lanes cells = GET_WORDS(word, y) & mask & is_row;
            Lanes west = PRECEDING(GET_WORD(west_word, y, s3) & has_west & is_row, cells);
            Lanes east = FOLLOWING(cells, GET_WORD(east_word, y, s0) & has_east & is_row);
            rows[i] = row_of(west, cells, east);
        }
        UNROLLED_FOR(int i = 0; i < ROWS; i++) {
            if (top + i < height)
                SET_WORDS(word, top + i, rule(rows[i], rows[i + 1], rows[i + 2]) & mask);
        }
    }
}
