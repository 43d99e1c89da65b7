/* Moves each body by dt times its velocity, in place.
 *
 * VEC  bodies in each work-item of `vectors` */
#include "particles.h"
#include "vectors.h"

void drift(__global float *bodies, size_t i, Parameters parameters) {
    for (int axis = 0; axis < 3; axis++)
        FIELD(bodies, i, X + axis) += parameters.dt * FIELD(bodies, i, VX + axis);
}

__kernel void plain(__global float *bodies, Parameters parameters) {
    if (get_global_id(0) < parameters.count)
        drift(bodies, get_global_id(0), parameters);
}

/* All loads come before the stores, so that they are in flight together. */
__kernel void vectors(__global float *bodies, Parameters parameters) {
    size_t first = get_global_id(0) * VEC;
    if (first + VEC > parameters.count) {
        ROLLED_FOR(size_t i = first; i < parameters.count; i++) {
            drift(bodies, i, parameters);
        }
        return;
    }
#ifdef SOA
    typedef VECTOR(float, VEC) Piece;
#define PIECES 3
#define PIECE(k, field) (*(__global Piece *)&FIELD(bodies, first, (field) + (k)))
    Piece dt = parameters.dt, moved[PIECES];
#else
#define PIECES VEC
#define PIECE(k, field) (*(__global float4 *)&FIELD(bodies, first + (k), field))
    float4 dt = (float4)((float3)(parameters.dt), 0), moved[PIECES];
#endif
    UNROLLED_FOR(int k = 0; k < PIECES; k++) {
        moved[k] = PIECE(k, X) + dt * PIECE(k, VX);
    }
    UNROLLED_FOR(int k = 0; k < PIECES; k++) {
        PIECE(k, X) = moved[k];
    }
}
