/* Computes one step of heat flow in an nx x ny x nz block. Each point becomes `own` times itself plus `other`
 * times each of its six neighbours. At a wall, the point's own value replaces the missing neighbour.
 *
 * PLANES  planes per work-item; they share their loads
 * VEC and STREAMING are described in rows.h. */
#define LANE float
#include "rows.h"

#define AT(x, y, z) (in + (((z) * ny + (y)) * pitch + (x)))

__kernel void plain(__global float *restrict out, __global const float *restrict in, float own, float other,
                    int nx, int ny, int nz, int pitch) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= nx || y >= ny || z >= nz)
        return;
    float around = *AT(max(x - 1, 0), y, z) + *AT(min(x + 1, nx - 1), y, z) + *AT(x, max(y - 1, 0), z) +
                   *AT(x, min(y + 1, ny - 1), z) + *AT(x, y, max(z - 1, 0)) + *AT(x, y, min(z + 1, nz - 1));
    out[(z * ny + y) * nx + x] = own * *AT(x, y, z) + other * around;
}

__kernel void tiled(__global float *restrict out, __global const float *restrict in, float own, float other,
                    int nx, int ny, int nz, int pitch) {
    int front = get_global_id(2) * PLANES;
    ROLLED_FOR(int y = get_global_id(1); y < ny; y += get_global_size(1)) {
        ROLLED_FOR(int x = get_global_id(0) * VEC; x < nx; x += get_global_size(0) * VEC) {
            Lanes centres[PLANES + 2], results[PLANES];
            UNROLLED_FOR(int i = 0; i < PLANES + 2; i++) {
                centres[i] = VECTOR_AT(AT(x, y, clamp(front + i - 1, 0, nz - 1)));
            }
            UNROLLED_FOR(int i = 0; i < PLANES; i++) {
                int z = min(front + i, nz - 1);
                Lanes centre = centres[i + 1], west = PRECEDING(*AT(max(x - 1, 0), y, z), centre);
                Lanes east = FOLLOWING(centre, *AT(min(x + VEC, nx - 1), y, z));
                east = (VECTOR(int, VEC))(LANES(VEC)) == nx - 1 - x ? centre : east;
                Lanes beside = VECTOR_AT(AT(x, max(y - 1, 0), z)) + VECTOR_AT(AT(x, min(y + 1, ny - 1), z));
                results[i] = own * centre + other * (west + east + beside + (centres[i] + centres[i + 2]));
            }
            UNROLLED_FOR(int i = 0; i < PLANES; i++) {
                if (front + i < nz)
                    put(out, ((front + i) * ny + y) * nx + x, results[i], nx - x);
            }
        }
    }
}
