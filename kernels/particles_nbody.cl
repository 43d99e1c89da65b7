/* Computes one step of softened gravity between all pairs of bodies. Masses must be positive. `plain` updates
 * one body per work-item. `direct` and `tiled` update vectors of bodies, and read the other bodies from
 * global and from local memory respectively.
 *
 * VEC       bodies per vector
 * CHAINS    vectors per work-item in `direct`
 * ESTIMATE  use the processor's estimate of 1 / sqrt(x) instead of rsqrt, refined if it is coarse
 * PTX       the estimate is NVIDIA's instruction, which needs no refining */
#define LANE float
#include "particles.h"
#include "rows.h"

INLINE void advance(__global float *next, __global const float *bodies, uint i, float3 pull,
                    Parameters parameters) {
    float axes[3] = {pull.x, pull.y, pull.z};
    UNROLLED_FOR(int axis = 0; axis < 3; axis++) {
        float velocity = FIELD(bodies, i, VX + axis) + parameters.dt * parameters.gravity * axes[axis];
        FIELD(next, i, VX + axis) = velocity;
        FIELD(next, i, X + axis) = FIELD(bodies, i, X + axis) + parameters.dt * velocity;
    }
    FIELD(next, i, MASS) = FIELD(bodies, i, MASS);
    FIELD(next, i, TAG) = FIELD(bodies, i, TAG);
}

__kernel void plain(__global float *restrict next, __global const float *restrict bodies,
                    Parameters parameters) {
    uint i = get_global_id(0);
    if (i >= parameters.count)
        return;
    float4 own = POSITION_AND_MASS(bodies, i);
    float3 pull = 0;
    for (uint j = 0; j < parameters.count; j++) {
        float4 other = POSITION_AND_MASS(bodies, j);
        float3 d = other.xyz - own.xyz;
        float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + parameters.softening_squared);
        pull += other.w * inverse * inverse * inverse * d;
    }
    advance(next, bodies, i, pull, parameters);
}

typedef struct {
    Lanes x, y, z;
} Points;

/* The Newton step is cheaper if it leaves out the constant factor UNIT, which is applied once to the
 * total. */
#if defined(ESTIMATE) && !defined(PTX)
#define UNIT 1.5F
#else
#define UNIT 1.0F
#endif

/* factor / squared^1.5 / UNIT */
INLINE Lanes over_cube(float factor, Lanes squared) {
#if !defined(ESTIMATE)
    Lanes inverse = rsqrt(squared);
    return factor * inverse * (inverse * inverse);
#elif defined(PTX)
    float lanes[VEC];
    STORE(VEC, squared, lanes);
    UNROLLED_FOR(int i = 0; i < VEC; i++) {
        asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(lanes[i]));
    }
    Lanes inverse = LOAD(VEC, lanes);
    return factor * inverse * (inverse * inverse);
#else
#if VEC == 16 && defined(__AVX512F__)
    Lanes inverse = __builtin_ia32_rsqrt14ps512_mask(squared, squared, 0xFFFF);
#elif VEC == 8 && defined(__AVX__)
    Lanes inverse = __builtin_ia32_rsqrtps256(squared);
#else
    Lanes inverse = native_rsqrt(squared);
#endif
    /* One step of Newton's method, on the cube. */
    Lanes square = inverse * inverse;
    return factor * inverse * square * (5.0F / 3 - squared * square);
#endif
}

INLINE void add_pull(Points *pull, Points d, float mass, float softening_squared) {
    Lanes strength = over_cube(mass, softening_squared + d.x * d.x + d.y * d.y + d.z * d.z);
    pull->x += strength * d.x, pull->y += strength * d.y, pull->z += strength * d.z;
}

INLINE Points positions_from(__global const float *bodies, uint first, Parameters parameters) {
    float x[VEC], y[VEC], z[VEC];
    UNROLLED_FOR(int lane = 0; lane < VEC; lane++) {
        float4 body = POSITION_AND_MASS(bodies, min(first + lane, parameters.count - 1));
        x[lane] = body.x, y[lane] = body.y, z[lane] = body.z;
    }
    Points positions = {LOAD(VEC, x), LOAD(VEC, y), LOAD(VEC, z)};
    return positions;
}

__kernel void direct(__global float *restrict next, __global const float *restrict bodies,
                     Parameters parameters) {
    uint first = get_global_id(0) * (VEC * CHAINS);
    if (first >= parameters.count)
        return;
    Points own[CHAINS], pulls[CHAINS];
    UNROLLED_FOR(int i = 0; i < CHAINS; i++) {
        own[i] = positions_from(bodies, first + i * VEC, parameters);
        pulls[i].x = pulls[i].y = pulls[i].z = 0;
    }
    for (size_t j = 0; j < parameters.count; j++) {
        float x = FIELD(bodies, j, X), y = FIELD(bodies, j, Y), z = FIELD(bodies, j, Z);
        UNROLLED_FOR(int i = 0; i < CHAINS; i++) {
            Points d = {x - own[i].x, y - own[i].y, z - own[i].z};
            add_pull(pulls + i, d, FIELD(bodies, j, MASS), parameters.softening_squared);
        }
    }
    float x[VEC * CHAINS], y[VEC * CHAINS], z[VEC * CHAINS];
    UNROLLED_FOR(int i = 0; i < CHAINS; i++) {
        STORE(VEC, pulls[i].x, x + i * VEC), STORE(VEC, pulls[i].y, y + i * VEC);
        STORE(VEC, pulls[i].z, z + i * VEC);
    }
    ROLLED_FOR(uint k = 0; k < VEC * CHAINS && first + k < parameters.count; k++) {
        advance(next, bodies, first + k, UNIT * (float3)(x[k], y[k], z[k]), parameters);
    }
}

enum { ACROSS = 32, TILE = 1024, BODY = 8 };

/* Scaling each body's position by 1 / sqrt(mass) saves the multiplication by the mass in each pair. Beyond
 * the last body the scale is 0, which exerts no force. */
INLINE void load_tile(__local float4 *scaled, __local float *softenings, __global const float *bodies,
                      uint start, uint length, Parameters parameters) {
    _Pragma("unroll 4") for (uint k = get_local_id(1) * ACROSS + get_local_id(0); k < length;
                             k += ACROSS * get_local_size(1)) {
        float4 body = POSITION_AND_MASS(bodies, min(start + k, parameters.count - 1));
        float scale = rsqrt(body.w);
        softenings[k] = scale * scale * parameters.softening_squared;
        scaled[k] = (start + k < parameters.count ? scale : 0) * (float4)(body.xyz, 1);
    }
}

/* Each row of a work-group, ACROSS work-items wide, updates the same bodies from a different share of the
 * other bodies. This lets a few thousand bodies fill a large GPU. */
__kernel void tiled(__global float *restrict next, __global const float *restrict bodies,
                    Parameters parameters) {
    __local float4 scaled[TILE];
    __local float softenings[TILE] __attribute__((aligned(16)));
    __local Lanes totals[3][ACROSS];
    uint column = get_local_id(0), row = get_local_id(1), rows = get_local_size(1);
    uint first = get_global_id(0) * VEC;
    Points own = positions_from(bodies, first, parameters), pull = {(Lanes)0, (Lanes)0, (Lanes)0};
    for (uint start = 0; start < parameters.count; start += TILE) {
        uint length = min((uint)TILE, (parameters.count - start + BODY - 1) / BODY * BODY);
        load_tile(scaled, softenings, bodies, start, length, parameters);
        barrier(CLK_LOCAL_MEM_FENCE);
        ROLLED_FOR(uint j = row * BODY; j < length; j += rows * BODY) {
            UNROLLED_FOR(int k = 0; k < BODY; k++) {
                float4 other = (scaled + j)[k];
                Points d = {other.x - other.w * own.x, other.y - other.w * own.y, other.z - other.w * own.z};
                add_pull(&pull, d, 1, (softenings + j)[k]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint turn = 0; turn < rows; turn++) {
        if (turn == row) {
            totals[X][column] = turn ? totals[X][column] + pull.x : pull.x;
            totals[Y][column] = turn ? totals[Y][column] + pull.y : pull.y;
            totals[Z][column] = turn ? totals[Z][column] + pull.z : pull.z;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    uint group_first = first - column * VEC;
    for (uint k = row * ACROSS + column; k < ACROSS * VEC; k += rows * ACROSS) {
        __local const float *total = (__local const float *)totals + k;
        if (group_first + k < parameters.count)
            advance(next, bodies, group_first + k,
                    UNIT * (float3)(total[0], total[ACROSS * VEC], total[2 * ACROSS * VEC]), parameters);
    }
}
