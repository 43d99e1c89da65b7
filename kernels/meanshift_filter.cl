/* A mean-shift filter. Each pixel starts as a point (x, y, red, green, blue), and moves `iterations` times to
 * the weighted mean of the WINDOW x WINDOW pixels around its start; the output is its last colour. A pixel's
 * weight is 1 - d^2, or 0 past d = 1, where d is its distance from the point after scaling by `per_pixel` and
 * `per_level`. Images are three planes, and the input's have a border of WINDOW / 2.
 *
 * PTX  NVIDIA's own instruction clamps the weights
 * VEC and ALIGNED are as in rows.h */
#define LANE float
#include "rows.h"

enum { RADIUS = WINDOW / 2 };

__kernel void plain(__global float *restrict out, __global const float *restrict in, float per_pixel,
                    float per_level, int iterations, int width, int height, int pitch) {
    int x = get_global_id(0), y = get_global_id(1), plane = pitch * (height + 2 * RADIUS);
    if (x >= width || y >= height)
        return;
    __global const float *start = in + (y + RADIUS) * pitch + x + RADIUS;
    float2 place = 0;
    float3 colour = (float3)(start[0], start[plane], start[2 * plane]);
    for (int iteration = 0; iteration < iterations; iteration++) {
        float total = 0;
        float2 places = 0;
        float3 colours = 0;
        for (int dy = -RADIUS; dy <= RADIUS; dy++) {
            for (int dx = -RADIUS; dx <= RADIUS; dx++) {
                __global const float *pixel = start + dy * pitch + dx;
                float3 other = (float3)(pixel[0], pixel[plane], pixel[2 * plane]);
                float3 unlike = (other - colour) * per_level;
                float2 away = ((float2)(dx, dy) - place) * per_pixel;
                float weight = fmax(1 - dot(away, away) - dot(unlike, unlike), 0.0F);
                total += weight, places += weight * (float2)(dx, dy), colours += weight * other;
            }
        }
        place = places / total, colour = colours / total;
    }
    out[y * width + x] = colour.x;
    out[(height + y) * width + x] = colour.y;
    out[(2 * height + y) * width + x] = colour.z;
}

/* A weight is never above 1, and NVIDIA's multiply-add clamps to that range for free. */
INLINE Lanes not_negative(Lanes weight) {
#ifdef PTX
    float lanes[VEC];
    STORE(VEC, weight, lanes);
    UNROLLED_FOR(int i = 0; i < VEC; i++) {
        asm("cvt.sat.f32.f32 %0, %0;" : "+f"(lanes[i]));
    }
    return LOAD(VEC, lanes);
#else
    return GREATER(weight, (Lanes)0);
#endif
}

typedef struct {
    Lanes x, y, colour[3];
} Points;

/* Takes one mean-shift step. The spatial part of a weight is split into a column term and a row term, so each
 * is computed once. */
INLINE Points shift(Points point, __global const float *corner, float per_pixel, float per_level, int pitch,
                    int plane) {
    Points sums = {(Lanes)0, (Lanes)0, {(Lanes)0, (Lanes)0, (Lanes)0}};
    Lanes total = 0, columns[WINDOW], scaled[3], pixels[3][WINDOW];
    UNROLLED_FOR(int i = 0; i < WINDOW; i++) {
        Lanes away = (float)(i - RADIUS) * per_pixel - point.x * per_pixel;
        columns[i] = 1 - away * away;
    }
    UNROLLED_FOR(int c = 0; c < 3; c++) {
        scaled[c] = point.colour[c] * per_level;
    }
    ROLLED_FOR(float dy = -RADIUS; dy <= RADIUS; dy++, corner += pitch) {
        Lanes away = dy * per_pixel - point.y * per_pixel, row_total = 0;
        UNROLLED_FOR(int c = 0; c < 3; c++) {
            load_window(pixels[c], corner + c * plane);
        }
        UNROLLED_FOR(int i = 0; i < WINDOW; i++) {
            Lanes weight = columns[i] - away * away;
            UNROLLED_FOR(int c = 0; c < 3; c++) {
                Lanes unlike = pixels[c][i] * per_level - scaled[c];
                weight -= unlike * unlike;
            }
            weight = not_negative(weight);
            row_total = i == 0 ? weight : row_total + weight;
            if (i != RADIUS)
                sums.x += weight * (float)(i - RADIUS);
            UNROLLED_FOR(int c = 0; c < 3; c++) {
                sums.colour[c] += weight * pixels[c][i];
            }
        }
        total += row_total, sums.y += row_total * dy;
    }
    Lanes share = 1 / total;
    Points mean = {sums.x * share,
                   sums.y * share,
                   {sums.colour[0] * share, sums.colour[1] * share, sums.colour[2] * share}};
    return mean;
}

__kernel void vectors(__global float *restrict out, __global const float *restrict in, float per_pixel,
                      float per_level, int iterations, int width, int height, int pitch) {
    int x = get_global_id(0) * VEC, y = get_global_id(1), plane = pitch * (height + 2 * RADIUS);
    if (x >= width || y >= height)
        return;
    __global const float *corner = in + y * pitch + x;
    Points point = {(Lanes)0, (Lanes)0, {(Lanes)0, (Lanes)0, (Lanes)0}};
    UNROLLED_FOR(int c = 0; c < 3; c++) {
        point.colour[c] = LOAD(VEC, corner + c * plane + RADIUS * pitch + RADIUS);
    }
    ROLLED_FOR(int iteration = 0; iteration < iterations; iteration++) {
        point = shift(point, corner, per_pixel, per_level, pitch, plane);
    }
    UNROLLED_FOR(int c = 0; c < 3; c++) {
        put(out, (c * height + y) * width + x, point.colour[c], width - x);
    }
}
