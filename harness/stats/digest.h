/* A digest is a few hundred bytes that summarize a problem's outputs. Two digests show whether two runs'
 * outputs are equal apart from rounding. No I/O.
 *
 * Each number is mapped to a scale that is linear below the array's typical size and logarithmic above it, so
 * that differences between large numbers are relative. It is then added to one of 16 sums with a signed
 * weight; its index determines both. The distance between two arrays' sums estimates the distance between the
 * arrays (a count sketch). */
#pragma once

#include "base/scalar.h"
#include "base/text.h"

static constexpr size_t DIGEST_SUMS = 16;

/* The digest of one array. Start with digest_start(), and set the fields from `name` to `change`. */
typedef struct {
    const char *name;
    double absolute, relative, reordering; /* its tolerance, as in Tolerance */
    double written;                        /* about how many numbers the launch wrote */
    double change;                         /* the typical change of an inout array; else 0 */
    uint64_t count, hash;
    bool is_real; /* it has a floating-point number other than NaN */
    /* The sums are kept at two scales, 4^scale and 4^(scale + 1), so that two arrays of nearly the same size
     * always share one. */
    int scale;
    double sums[2][DIGEST_SUMS];
} Digest;

Digest digest_start(double typical_size);
/* Adds the number at `index`. Pass NaN for a number that the launch never wrote. */
void digest_add(Digest *digest, uint64_t index, const Number *number);
/* Adds the numbers of `part`, which has the same scale. */
void digest_join(Digest *digest, const Digest *part);

/* A problem's digest is text: first its layout, then each array. The layout is a hash that is equal where the
 * arrays and their input data are. */
void digest_write_layout(Text *text, uint64_t layout);
void digest_write(Text *text, Arena *arena, const Digest *digest);

/* What two runs have in common. It decides how much rounding may differ between them. */
typedef struct {
    bool has_same_source; /* including the suite file and the data */
    bool has_same_driver; /* on the same device */
} DigestContext;

/* Returns nullptr where two problems' digests agree, else how they differ: "'out' differs by about 35%". */
const char *digest_difference(Arena *arena, const char *first, const char *second, DigestContext context);
