/* Computes one level of JPEG 2000's reversible 5/3 wavelet, first down the columns and then along the rows,
 * with the image mirrored at its edges. Each 2x2 quad of pixels gives one number to each quadrant of the
 * output, with the smooth (low-pass) quadrant at the top left. In each dimension, a quad also needs the two
 * pixels before it and the one after it.
 *
 * `plain` computes one quad per work-item. `strips` and `tiles` compute VEC x ROWS quads per work-item.
 * `strips` reads global memory, and `tiles` reads a copy of the work-group's tile and its border in local
 * memory.
 *
 * ROWS                     rows of quads per work-item
 * TILE_WIDTH, TILE_HEIGHT  the tile's size in pixels; without them, `strips` is built instead of `tiles`
 * VEC and STREAMING are described in rows.h. */
#define LANE int
#include "rows.h"

#define DETAIL(before, odd, after) ((odd) - (((before) + (after)) >> 1))
#define SMOOTH(detail_before, even, detail) ((even) + (((detail_before) + (detail) + 2) >> 2))

INLINE int mirrored(int i, int extent) {
    int away = max(i, -i);
    return max(min(away, 2 * extent - 2 - away), 0);
}

/* The smooth and the detail number of the pair v[2], v[3]. */
INLINE int2 lift(const int v[5]) {
    int detail = DETAIL(v[2], v[3], v[4]);
    return (int2)(SMOOTH(DETAIL(v[0], v[1], v[2]), v[2], detail), detail);
}

void transform_quad(__global int *out, __global const int *in, int x, int y, int width, int height,
                    int pitch) {
    int rows[2][5], column[5];
    UNROLLED_FOR(int dx = 0; dx < 5; dx++) {
        UNROLLED_FOR(int dy = 0; dy < 5; dy++) {
            column[dy] = in[mirrored(y + dy - 2, height) * pitch + mirrored(x + dx - 2, width)];
        }
        int2 pair = lift(column);
        rows[0][dx] = pair.s0, rows[1][dx] = pair.s1;
    }
    UNROLLED_FOR(int band = 0; band < 2; band++) {
        int2 pair = lift(rows[band]);
        int at = (y / 2 + band * ((height + 1) / 2)) * width + x / 2;
        if (y + band < height)
            out[at] = pair.s0;
        if (y + band < height && x + 1 < width)
            out[at + (width + 1) / 2] = pair.s1;
    }
}

__kernel void plain(__global int *restrict out, __global const int *restrict in, int width, int height,
                    int pitch) {
    int x = 2 * get_global_id(0), y = 2 * get_global_id(1);
    if (x < width && y < height)
        transform_quad(out, in, x, y, width, height, pitch);
}

enum { LINES = 2 * ROWS + 3 };

/* 2 VEC pixels of one row. */
typedef struct {
    Lanes even, odd;
    int4 beside; /* the two pixels before them and the one after */
} Line;

INLINE Line line_of(Lanes low, Lanes high, int4 beside) {
#if VEC == 1
    Line line = {low, high, beside};
#else
    Line line = {(Lanes)(low.even, high.even), (Lanes)(low.odd, high.odd), beside};
#endif
    return line;
}

#define LIFT_LINES(STEP, a, b, c) \
    {STEP(a.even, b.even, c.even), STEP(a.odd, b.odd, c.odd), STEP(a.beside, b.beside, c.beside)}

INLINE void put_line(__global int *out, Line line, int x, int row, int width) {
    Lanes detail = DETAIL(line.even, line.odd, FOLLOWING(line.even, line.beside.s2));
    Lanes before = DETAIL(line.beside.s0, line.beside.s1, line.even);
#if VEC > 1
    before = PRECEDING(before.s0, detail);
#endif
    int at = row * width + x / 2, smooth_width = (width + 1) / 2;
    put(out, at, SMOOTH(before, line.even, detail), smooth_width - x / 2);
    put(out, at + smooth_width, detail, width / 2 - x / 2);
}

/* lines[2] is the image's row y, from its pixel x on. */
INLINE void transform_lines(__global int *out, Line lines[LINES], int x, int y, int width, int height) {
    UNROLLED_FOR(int i = 1; i < LINES; i += 2) {
        Line detail = LIFT_LINES(DETAIL, lines[i - 1], lines[i], lines[i + 1]);
        /* Mesa 25.0 miscompiles a copy of the whole struct. */
        lines[i].even = detail.even, lines[i].odd = detail.odd, lines[i].beside = detail.beside;
    }
    UNROLLED_FOR(int i = 0; i < 2 * ROWS; i += 2) {
        Line smooth = LIFT_LINES(SMOOTH, lines[i + 1], lines[i + 2], lines[i + 3]);
        if (y + i < height)
            put_line(out, smooth, x, (y + i) / 2, width);
        if (y + i + 1 < height)
            put_line(out, lines[i + 3], x, (y + i) / 2 + (height + 1) / 2, width);
    }
}

#ifndef TILE_WIDTH
__kernel void strips(__global int *restrict out, __global const int *restrict in, int width, int height,
                     int pitch) {
    int x = get_global_id(0) * 2 * VEC, y = get_global_id(1) * 2 * ROWS;
    ROLLED_FOR(; x + 2 * VEC <= width; x += get_global_size(0) * 2 * VEC) {
        int4 beside = (int4)(mirrored(x - 2, width), mirrored(x - 1, width), mirrored(x + 2 * VEC, width), 0);
        Line lines[LINES];
        UNROLLED_FOR(int i = 0; i < LINES; i++) {
            __global const int *row = in + mirrored(y + i - 2, height) * pitch;
            lines[i] = line_of(VECTOR_AT(row + x), VECTOR_AT(row + x + VEC),
                               (int4)(row[beside.s0], row[beside.s1], row[beside.s2], 0));
        }
        transform_lines(out, lines, x, y, width, height);
    }
    ROLLED_FOR(; x < width; x += 2) {
        ROLLED_FOR(int row = y; row < min(y + 2 * ROWS, height); row += 2) {
            transform_quad(out, in, x, row, width, height, pitch);
        }
    }
}
#else
/* The local copy has a margin of one whole vector on each side, so that it can be filled with aligned
 * loads. */
#define MARGIN (VEC > 4 ? VEC : 4)
#if VEC > 4
typedef Lanes Piece;
#else
typedef int4 Piece;
#endif

enum {
    GROUP_WIDTH = TILE_WIDTH / (2 * VEC),
    GROUP_SIZE = GROUP_WIDTH * (TILE_HEIGHT / (2 * ROWS)),
    ROW_PIECES = TILE_WIDTH / MARGIN + 2,
    PIECES = ROW_PIECES * (TILE_HEIGHT + 3),
    ROUNDS = (PIECES + GROUP_SIZE - 1) / GROUP_SIZE
};

/* Copies the tile and its border. Pieces beyond the left or right edge of the image hold wrong pixels until
 * mirror_sides() corrects them. */
INLINE void copy_tile(__local Piece *tile, __global const int *in, int left, int top, int height, int pitch) {
    uint id = get_local_id(1) * GROUP_WIDTH + get_local_id(0);
    Piece pieces[ROUNDS];
    UNROLLED_FOR(int round = 0; round < ROUNDS; round++) {
        uint i = min(id + round * GROUP_SIZE, PIECES - 1U);
        int x = clamp(left + (int)(i % ROW_PIECES - 1) * MARGIN, 0, pitch - MARGIN);
        int y = mirrored(top + (int)(i / ROW_PIECES) - 2, height);
        pieces[round] = *(__global const Piece *)(in + (y * pitch + x));
    }
    UNROLLED_FOR(int round = 0; round < ROUNDS; round++) {
        if (id + round * GROUP_SIZE < PIECES)
            tile[id + round * GROUP_SIZE] = pieces[round];
    }
}

/* Mirrors the pixels at the image's left and right edges. `corner` points two rows above the tile's first
 * pixel. */
INLINE void mirror_sides(__local int *corner, int left, int width) {
    ROLLED_FOR(int line = get_local_id(1) * GROUP_WIDTH + get_local_id(0); line < TILE_HEIGHT + 3;
               line += GROUP_SIZE) {
        __local int *row = corner + line * ROW_PIECES * MARGIN;
        UNROLLED_FOR(int i = 0; i < 2; i++) {
            if (left == 0)
                row[-1 - i] = row[mirrored(-1 - i, width)];
            if (width + i - left <= TILE_WIDTH)
                row[width + i - left] = row[mirrored(width + i, width) - left];
        }
    }
}

__kernel void tiles(__global int *restrict out, __global const int *restrict in, int width, int height,
                    int pitch) {
    __local Piece tile[PIECES];
    __local int *corner = (__local int *)tile + MARGIN;
    int left = get_group_id(0) * TILE_WIDTH, top = get_group_id(1) * TILE_HEIGHT;
    copy_tile(tile, in, left, top, height, pitch);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left == 0 || left + TILE_WIDTH >= width)
        mirror_sides(corner, left, width);
    barrier(CLK_LOCAL_MEM_FENCE);
    int x = get_local_id(0) * 2 * VEC, y = get_local_id(1) * 2 * ROWS;
    Line lines[LINES];
    UNROLLED_FOR(int i = 0; i < LINES; i++) {
        __local const int *from = corner + (y + i) * ROW_PIECES * MARGIN + x;
        __local const Lanes *pair = (__local const Lanes *)from;
        lines[i] = line_of(pair[0], pair[1], (int4)(((__local const int2 *)from)[-1], from[2 * VEC], 0));
    }
    transform_lines(out, lines, left + x, top + y, width, height);
}
#endif
