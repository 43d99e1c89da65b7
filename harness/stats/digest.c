#include "stats/digest.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

/* Where a NaN lies on the scale; an infinity is at most 2048 from zero. */
static constexpr double NAN_POSITION = 4096;
/* The least relative difference that the sums' digits can show. */
static constexpr double RESOLUTION = 1e-12;
/* Another compiler may round a conversion to an integer the other way, here and there. */
static constexpr double INTEGER_ROUNDING = 2e-3;
/* An inout array may differ by this fraction of its typical change. It may always differ by the second
 * fraction of its tolerance, which covers the rounding when the change is added. */
static constexpr double CHANGE_FRACTION = 0.05;
static constexpr double TOLERANCE_FRACTION = 1.0 / 32;

Digest digest_start(double typical_size) {
    return (Digest){.scale =
                        typical_size > 0 ? (int)fmax(-500, fmin(500, floor(log2(typical_size) / 2))) : 0};
}

static uint64_t bits_of(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static double real_of(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* SplitMix64's finalizer. */
static uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* The bits of a positive double approximate its logarithm, interpolated linearly between powers of two. */
static double position_on_scale(double real, int scale) {
    uint64_t unit = (uint64_t)(1023 + 2 * scale) << 52;
    return isnan(real)
               ? NAN_POSITION
               : copysign((double)(int64_t)(bits_of(fabs(real) + real_of(unit)) - unit) * 0x1p-52, real);
}

void digest_add(Digest *digest, uint64_t index, const Number *number) {
    uint64_t random = mix_bits(index + 1);
    digest->count++;
    uint64_t bits = !number->is_real      ? (uint64_t)number->whole
                    : isnan(number->real) ? 1
                                          : bits_of(number->real + 0);
    digest->hash += mix_bits(random ^ bits);
    digest->is_real |= number->is_real && !isnan(number->real);
    /* The weight varies from 0.5 to 1.5 in size, so that swapping two numbers changes the sum. */
    double weight = copysign(0.5 + (double)(int32_t)(random >> 40) * 0x1p-24, real_of(random << 32));
    for (int i = 0; i < 2; i++)
        digest->sums[i][random % DIGEST_SUMS] += weight * position_on_scale(number->real, digest->scale + i);
}

void digest_join(Digest *digest, const Digest *part) {
    digest->count += part->count;
    digest->hash += part->hash;
    digest->is_real |= part->is_real;
    for (size_t i = 0; i < 2 * DIGEST_SUMS; i++)
        digest->sums[i / DIGEST_SUMS][i % DIGEST_SUMS] += part->sums[i / DIGEST_SUMS][i % DIGEST_SUMS];
}

void digest_write_layout(Text *text, uint64_t layout) {
    text_add(text, "%016" PRIx64, layout);
}

void digest_write(Text *text, Arena *arena, const Digest *digest) {
    text_add(text, ";%s %" PRIu64 " %" PRIu64 " %d %d %.3g %.3g %.3g %.3g %.3g",
             *digest->name ? path_safe_name(arena, digest->name) : "_", digest->count, digest->hash,
             digest->is_real, digest->scale, digest->absolute, digest->relative, digest->reordering,
             digest->written, digest->change);
    for (size_t i = 0; i < 2 * DIGEST_SUMS; i++)
        text_add(text, " %.15g", digest->sums[i / DIGEST_SUMS][i % DIGEST_SUMS]);
}

/* A field that a damaged text lacks reads as 0. */
static Digest parse_digest(Arena *arena, const char *text) {
    Digest digest = {.name = arena_bytes(arena, text, strcspn(text, " "))};
    char *next = (char *)text + strlen(digest.name);
    digest.count = strtoull(next, &next, 10);
    digest.hash = strtoull(next, &next, 10);
    digest.is_real = strtol(next, &next, 10) != 0;
    digest.scale = (int)fmax(-500, fmin(500, strtod(next, &next)));
    double *reals[] = {&digest.absolute, &digest.relative, &digest.reordering, &digest.written,
                       &digest.change};
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        *reals[i] = strtod(next, &next);
    for (size_t i = 0; i < 2 * DIGEST_SUMS; i++)
        digest.sums[i / DIGEST_SUMS][i % DIGEST_SUMS] = strtod(next, &next);
    return digest;
}

/* Returns the largest root mean square of the relative differences that still counts as rounding. After an
 * edit of the source on the same driver, that is what a new order of additions does to most numbers, or the
 * most that it can do to a single one. */
static double allowed_distance(const Digest *digest, double unit, DigestContext context) {
    if (!digest->is_real)
        return fmax(2 * digest->absolute / unit, context.has_same_driver ? 0 : INTEGER_ROUNDING);
    if (digest->reordering == 0)
        return fmax(4 * digest->relative + 2 * digest->absolute / unit, RESOLUTION);
    bool is_edit = !context.has_same_source && context.has_same_driver;
    double allowed = is_edit ? fmax(digest->relative / 4, digest->reordering / sqrt(fmax(digest->written, 1)))
                             : digest->reordering;
    if (digest->change > 0)
        allowed = fmin(allowed,
                       fmax(CHANGE_FRACTION * digest->change / unit, TOLERANCE_FRACTION * digest->relative));
    return fmax(allowed, RESOLUTION);
}

static const char *array_difference(Arena *arena, const Digest *a, const Digest *b, DigestContext context) {
    if (a->count != b->count)
        return arena_format(arena, "'%s' has %" PRIu64 " numbers, against %" PRIu64, b->name, b->count,
                            a->count);
    if (a->hash == b->hash && a->is_real == b->is_real)
        return nullptr;
    int scale = a->scale == b->scale ? a->scale + 1 : a->scale > b->scale ? a->scale : b->scale;
    if (abs(a->scale - b->scale) > 1)
        return arena_format(arena, "the numbers of '%s' differ in magnitude", b->name);
    double squares = 0, unit = ldexp(1, 2 * scale);
    for (size_t i = 0; i < DIGEST_SUMS; i++)
        squares += pow(a->sums[scale - a->scale][i] - b->sums[scale - b->scale][i], 2);
    double distance = sqrt(squares / fmax(fmax(a->written, b->written), 1));
    double allowed = fmax(allowed_distance(a, unit, context), allowed_distance(b, unit, context));
    if (allowed > 0 && distance <= allowed)
        return nullptr;
    return distance >= 1 || distance < RESOLUTION
               ? arena_format(arena, "'%s' differs", b->name)
               : arena_format(arena, "'%s' differs by about %.2g%% (root mean square)", b->name,
                              100 * distance);
}

typedef struct {
    const char *layout;
    Digest *items;
    size_t count;
} Digests;

static Digests parse_digests(Arena *arena, const char *text) {
    Strings parts = text_split(arena, text, ";");
    Digests digests = {.layout = parts.count ? parts.items[0] : ""};
    for (size_t i = 1; i < parts.count; i++)
        *ARENA_PUSH(arena, digests.items, digests.count) = parse_digest(arena, parts.items[i]);
    return digests;
}

static const Digest *find_by_name(Digests digests, const char *name) {
    for (size_t i = 0; i < digests.count; i++)
        if (text_equal(digests.items[i].name, name))
            return &digests.items[i];
    return nullptr;
}

const char *digest_difference(Arena *arena, const char *first, const char *second, DigestContext context) {
    Digests a = parse_digests(arena, first), b = parse_digests(arena, second);
    if (context.has_same_source && !text_equal(a.layout, b.layout))
        return nullptr; /* the two configurations lay out their arrays differently */
    for (size_t i = 0; i < a.count; i++) {
        const Digest *digest = &a.items[i], *counterpart = find_by_name(b, digest->name);
        if (!counterpart && a.count == b.count && !find_by_name(a, b.items[i].name))
            counterpart = &b.items[i]; /* it was renamed */
        const char *difference = counterpart
                                     ? array_difference(arena, digest, counterpart, context)
                                     : arena_format(arena, "'%s' is no longer an output", digest->name);
        if (difference)
            return difference;
    }
    return nullptr;
}
