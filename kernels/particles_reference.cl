/* Reference kernels for suites/particles.lua. They share no code with the tuned kernels. */

typedef struct {
    float dt, gravity, softening_squared;
    uint count, pitch;
} Parameters;

/* A body has eight fields: its position and mass, then its velocity and tag. A pitch of 0 is an array of
 * structs. */
size_t place_of(uint body, uint field, uint pitch) {
    return pitch ? (size_t)field * pitch + body : (size_t)8 * body + field;
}

float4 four_fields(__global const float *bodies, uint body, uint first, uint pitch) {
    return (float4)(bodies[place_of(body, first, pitch)], bodies[place_of(body, first + 1, pitch)],
                    bodies[place_of(body, first + 2, pitch)], bodies[place_of(body, first + 3, pitch)]);
}

void store_fields(__global float *bodies, uint body, uint first, uint pitch, float4 fields) {
    bodies[place_of(body, first, pitch)] = fields.s0;
    bodies[place_of(body, first + 1, pitch)] = fields.s1;
    bodies[place_of(body, first + 2, pitch)] = fields.s2;
    bodies[place_of(body, first + 3, pitch)] = fields.s3;
}

__kernel void nbody(__global float *next, __global const float *bodies, Parameters given) {
    uint body = get_global_id(0);
    if (body >= given.count)
        return;
    float4 place = four_fields(bodies, body, 0, given.pitch),
           velocity = four_fields(bodies, body, 4, given.pitch);
    float3 pull = 0;
    for (uint i = 0; i < given.count; i++) {
        float4 other = four_fields(bodies, i, 0, given.pitch);
        float3 away = other.xyz - place.xyz;
        float squared = dot(away, away) + given.softening_squared;
        pull += other.w / (squared * sqrt(squared)) * away;
    }
    velocity.xyz += given.dt * given.gravity * pull;
    place.xyz += given.dt * velocity.xyz;
    store_fields(next, body, 0, given.pitch, place);
    store_fields(next, body, 4, given.pitch, velocity);
}

__kernel void drift(__global float *bodies, Parameters given) {
    uint body = get_global_id(0);
    for (uint axis = 0; axis < 3 && body < given.count; axis++)
        bodies[place_of(body, axis, given.pitch)] += given.dt * bodies[place_of(body, 4 + axis, given.pitch)];
}
