/* The number types of OpenCL C, in the host's byte order. */
#pragma once

#include "base/memory.h"

#include <stddef.h>
#include <stdint.h>

typedef enum : uint8_t {
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG,
    SCALAR_HALF,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_COUNT
} Scalar;

typedef struct {
    const char *name;
    size_t size_bytes;
    char kind;      /* as NumPy spells it: i, u or f */
    double epsilon; /* the distance from 1 to the next number; 0 for integers */
} ScalarFacts;
extern const ScalarFacts scalar_facts[SCALAR_COUNT];

/* Reads "float" or "float4". SCALAR_COUNT for any other name. `lanes` may be nullptr. */
Scalar scalar_from_name(const char *name, size_t *lanes);
bool scalar_is_real(Scalar scalar);

/* A number that keeps all 64 bits of an integer; a ulong above 2^63 has them as a negative `whole`. */
typedef struct {
    bool is_real;
    double real; /* always set */
    int64_t whole;
} Number;

Number number_real(double real);
Number number_whole(int64_t whole);

/* `bytes` needs no alignment. Storing rounds to nearest for real types, and truncates and wraps for integers.
 */
Number scalar_load(Scalar scalar, const void *bytes);
void scalar_store(Scalar scalar, void *bytes, Number number);
/* The number as that type holds it. */
Number scalar_rounded(Scalar scalar, Number number);
/* The number as text, with enough digits to read back exactly. */
const char *scalar_text(Arena *arena, Scalar scalar, Number number);
