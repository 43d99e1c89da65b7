/* A few hundred bytes that stand for a problem's outputs, and tell whether another run's are the same but for
 * rounding. No I/O.
 *
 * Each number is put on a scale that is linear below the array's typical size and logarithmic above it, so
 * that a difference there is a relative one. It is then added to one of 16 sums, with a signed weight; both
 * follow from its index. The distance between two arrays' sums estimates the distance between the arrays (a
 * count sketch). */
#pragma once

#include "base/scalar.h"
#include "base/text.h"

enum { DIGEST_SUMS = 16 };

/* Of one array. Start with digest_start(), and set the fields up to `change`. */
typedef struct {
    const char *name;
    double absolute, relative, reordering; /* its tolerance, as in Tolerance */
    double written;                        /* about how many numbers the launch wrote */
    double change;                         /* of an inout: the typical change; else 0 */
    uint64_t count, hash;
    int is_real;
    /* The scales are 4^scale and four times that, so that two arrays of nearly one size share a scale. */
    int scale;
    double sums[2][DIGEST_SUMS];
} Digest;

Digest digest_start(double typical_size);
/* A number that was never written is NaN. */
void digest_add(Digest *digest, uint64_t index, const Number *number);
/* Adds the numbers of `part`, which has the same scale. */
void digest_join(Digest *digest, const Digest *part);

/* A problem's text is its `layout`, which is equal where the arrays and their data are, and then each array.
 */
void digest_write_layout(Text *text, uint64_t layout);
void digest_write(Text *text, Arena *arena, const Digest *digest);

/* What two runs have in common. Rounding has more ways to differ where they have not, or where nothing else
 * can. */
typedef struct {
    bool has_same_source; /* and suite file and data */
    bool has_same_driver; /* and device */
} DigestContext;

/* nullptr where two such texts agree, else how they differ: "'out' differs by about 35%". */
const char *digest_difference(Arena *arena, const char *first, const char *second, DigestContext context);
