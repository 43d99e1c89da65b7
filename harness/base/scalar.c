#include "base/scalar.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const ScalarFacts scalar_facts[SCALAR_COUNT] = {
    {"char", 1, 'i', 0},       {"uchar", 1, 'u', 0},       {"short", 2, 'i', 0},        {"ushort", 2, 'u', 0},
    {"int", 4, 'i', 0},        {"uint", 4, 'u', 0},        {"long", 8, 'i', 0},         {"ulong", 8, 'u', 0},
    {"half", 2, 'f', 0x1p-10}, {"float", 4, 'f', 0x1p-23}, {"double", 8, 'f', 0x1p-52},
};

Scalar scalar_from_name(const char *name, size_t *lanes) {
    size_t letters = strcspn(name, "0123456789");
    char *end;
    size_t count = strtoul(name + letters, &end, 10);
    if (*end || (name[letters] && count != 2 && count != 3 && count != 4 && count != 8 && count != 16))
        return SCALAR_COUNT;
    if (lanes)
        *lanes = count ? count : 1;
    Scalar scalar = SCALAR_CHAR;
    while (scalar < SCALAR_COUNT && (strlen(scalar_facts[scalar].name) != letters ||
                                     strncmp(scalar_facts[scalar].name, name, letters) != 0))
        scalar++;
    return scalar;
}

bool scalar_is_real(Scalar scalar) {
    return scalar >= SCALAR_HALF;
}

Number number_real(double real) {
    return (Number){true, real, 0};
}

Number number_whole(int64_t whole) {
    return (Number){false, (double)whole, whole};
}

static double from_half(uint16_t bits) {
    int exponent = (bits >> 10) & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (1024 + fraction) * 0x1p-25 * (1 << exponent)
                                 : fraction * 0x1p-24;
    return bits & 0x8000 ? -size : size;
}

static uint16_t to_half(double real) {
    int sign = signbit(real) ? 0x8000 : 0, exponent = -13;
    double size = fabs(real);
    if (!(size < 65520))
        return (uint16_t)(sign | (isnan(size) ? 0x7E00 : 0x7C00));
    if (size >= 0x1p-14)
        frexp(size, &exponent);
    /* A fraction that rounds up to 2048 carries into the exponent, as it should. */
    return (uint16_t)(sign | (((exponent + 13) << 10) + (int)rint(ldexp(size, 11 - exponent))));
}

typedef union {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} Bits;

/* Constant sizes let the compiler make each a single move. */
static void copy_scalar(void *to, const void *from, Scalar scalar) {
    switch (scalar_facts[scalar].size_bytes) {
    case 1:
        memcpy(to, from, 1);
        break;
    case 2:
        memcpy(to, from, 2);
        break;
    case 4:
        memcpy(to, from, 4);
        break;
    default:
        memcpy(to, from, 8);
    }
}

Number scalar_load(Scalar scalar, const void *bytes) {
    Bits bits = {.u64 = 0};
    copy_scalar(&bits, bytes, scalar);
    switch (scalar) {
    case SCALAR_CHAR:
        return number_whole(bits.i8);
    case SCALAR_UCHAR:
        return number_whole(bits.u8);
    case SCALAR_SHORT:
        return number_whole(bits.i16);
    case SCALAR_USHORT:
        return number_whole(bits.u16);
    case SCALAR_INT:
        return number_whole(bits.i32);
    case SCALAR_UINT:
        return number_whole(bits.u32);
    case SCALAR_LONG:
        return number_whole(bits.i64);
    case SCALAR_ULONG:
        return (Number){false, (double)bits.u64, bits.i64};
    case SCALAR_HALF:
        return number_real(from_half(bits.u16));
    case SCALAR_FLOAT:
        return number_real(bits.f32);
    default:
        return number_real(bits.f64);
    }
}

static uint64_t wrapped(Number number) {
    if (!number.is_real)
        return (uint64_t)number.whole;
    if (!(number.real >= -0x1p63 && number.real < 0x1p64))
        return 0;
    return number.real < 0 ? (uint64_t)(int64_t)number.real : (uint64_t)number.real;
}

void scalar_store(Scalar scalar, void *bytes, Number number) {
    Bits bits = {.u64 = 0};
    size_t size_bytes = scalar_facts[scalar].size_bytes;
    if (scalar == SCALAR_FLOAT)
        bits.f32 = (float)number.real;
    else if (scalar == SCALAR_DOUBLE)
        bits.f64 = number.real;
    else if (scalar == SCALAR_HALF)
        bits.u16 = to_half(number.real);
    else if (size_bytes == 1)
        bits.u8 = (uint8_t)wrapped(number);
    else if (size_bytes == 2)
        bits.u16 = (uint16_t)wrapped(number);
    else if (size_bytes == 4)
        bits.u32 = (uint32_t)wrapped(number);
    else
        bits.u64 = wrapped(number);
    copy_scalar(bytes, &bits, scalar);
}

Number scalar_rounded(Scalar scalar, Number number) {
    char bytes[sizeof(double)];
    scalar_store(scalar, bytes, number);
    return scalar_load(scalar, bytes);
}

const char *scalar_text(Arena *arena, Scalar scalar, Number number) {
    if (number.is_real)
        return arena_format(arena, "%.*g", scalar == SCALAR_DOUBLE ? 17 : 9, number.real);
    return scalar == SCALAR_ULONG ? arena_format(arena, "%llu", (unsigned long long)number.whole)
                                  : arena_format(arena, "%lld", (long long)number.whole);
}
