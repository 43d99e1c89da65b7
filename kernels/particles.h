/* Access to bodies of eight floats, in either layout.
 *
 * SOA  a struct of arrays: each field is one array, and the arrays are `pitch` floats apart. Without it, the
 *      layout is an array of structs. */
#ifndef PARTICLES_H
#define PARTICLES_H

typedef struct {
    float dt, gravity, softening_squared;
    uint count, pitch;
} Parameters;

enum { X, Y, Z, MASS, VX, VY, VZ, TAG };

#ifdef SOA
#define FIELD(bodies, i, field) (bodies)[(field) * (size_t)parameters.pitch + (i)]
#define POSITION_AND_MASS(bodies, i) \
    (float4)(FIELD(bodies, i, X), FIELD(bodies, i, Y), FIELD(bodies, i, Z), FIELD(bodies, i, MASS))
#else
#define FIELD(bodies, i, field) (bodies)[8 * (size_t)(i) + (field)]
#define POSITION_AND_MASS(bodies, i) (*(__global const float4 *)&FIELD(bodies, i, X))
#endif

#endif
