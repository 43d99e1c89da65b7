/* Reference kernels for suites/life.lua. They share no code with the tuned kernels.
 *
 * BITS   for each cell, 1 or 8
 * BYTES  the board is in bytes, else in words
 * IMAGE  it is an image: of bytes, or with four words to a pixel */

#ifdef BYTES
#define NUMBER_BITS 8
typedef uchar Number;
#else
#define NUMBER_BITS 32
typedef uint Number;
#endif
#define CELLS (NUMBER_BITS / BITS)

#ifdef IMAGE
__constant sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#define BOARD __read_only image2d_t board
#define NEXT __write_only image2d_t next
#else
#define BOARD __global const Number *board
#define NEXT __global Number *next
#endif

/* The lowest bit of each cell of number `x` that lies on the board. */
uint cells_on_board(int x, int width) {
    int count = clamp(width - x * CELLS, 0, CELLS);
    return count ? (BITS == 1 ? ~0U : 0x01010101U) >> (32 - count * BITS) : 0;
}

uint living(BOARD, int x, int y, int width, int height, int pitch) {
    uint mask = x < 0 || y < 0 || y >= height ? 0 : cells_on_board(x, width);
    if (!mask)
        return 0;
#if !defined(IMAGE)
    return board[(size_t)y * pitch * (32 / NUMBER_BITS) + x] & mask;
#elif defined(BYTES)
    return read_imageui(board, NEAREST, (int2)(x, y)).s0 & mask;
#else
    uint4 words = read_imageui(board, NEAREST, (int2)(x / 4, y));
    return (x % 4 == 0 ? words.s0 : x % 4 == 1 ? words.s1 : x % 4 == 2 ? words.s2 : words.s3) & mask;
#endif
}

/* Counts the live cells in each cell's 3x3 block. The count's three bits are in `ones`, `twos` and
 * `fours`. */
uint next_number(BOARD, int x, int y, int width, int height, int pitch) {
    uint ones = 0, twos = 0, fours = 0;
#pragma unroll
    for (int dy = -1; dy <= 1; dy++) {
        uint own = living(board, x, y + dy, width, height, pitch);
        uint row[] = {
            own, own << BITS | living(board, x - 1, y + dy, width, height, pitch) >> (NUMBER_BITS - BITS),
            own >> BITS | living(board, x + 1, y + dy, width, height, pitch) << (NUMBER_BITS - BITS)};
#pragma unroll
        for (int i = 0; i < 3; i++) {
            fours ^= twos & ones & row[i];
            twos ^= ones & row[i];
            ones ^= row[i];
        }
    }
    uint survives = ~ones & ~twos & fours & living(board, x, y, width, height, pitch);
    return ((ones & twos & ~fours) | survives) & cells_on_board(x, width);
}

/* `across` is the number of elements in a row. */
__kernel void step_plainly(NEXT, BOARD, int width, int height, int pitch, int across) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= across)
        return;
#define NEXT_NUMBER(at) next_number(board, at, y, width, height, pitch)
#if !defined(IMAGE)
    next[(size_t)y * across + x] = NEXT_NUMBER(x);
#elif defined(BYTES)
    write_imageui(next, (int2)(x, y), (uint4)(NEXT_NUMBER(x)));
#else
    write_imageui(
        next, (int2)(x, y),
        (uint4)(NEXT_NUMBER(4 * x), NEXT_NUMBER(4 * x + 1), NEXT_NUMBER(4 * x + 2), NEXT_NUMBER(4 * x + 3)));
#endif
}
