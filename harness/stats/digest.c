#include "stats/digest.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

/* Where a NaN lies on the scale; an infinity is at most 2048 from zero. */
static constexpr double NAN_PLACE = 4096;
/* The least relative difference that the sums' digits can show. */
static constexpr double RESOLUTION = 1e-12;
/* Another compiler may round a conversion to an integer the other way, here and there. */
static constexpr double WHOLE_ROUNDING = 2e-3;
/* Of an inout's typical change; and of the sum's own rounding, as a share of the tolerance. */
static constexpr double CHANGE_SHARE = 0.05;
static constexpr double SUM_SHARE = 1.0 / 32;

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
static uint64_t mixed(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* The bits of a positive double are its logarithm, linear between powers of two. */
static double place_of(double real, int scale) {
    uint64_t unit = (uint64_t)(1023 + 2 * scale) << 52;
    return isnan(real)
               ? NAN_PLACE
               : copysign((double)(int64_t)(bits_of(fabs(real) + real_of(unit)) - unit) * 0x1p-52, real);
}

void digest_add(Digest *digest, uint64_t index, const Number *number) {
    uint64_t random = mixed(index + 1);
    digest->count++;
    uint64_t bits = !number->is_real      ? (uint64_t)number->whole
                    : isnan(number->real) ? 1
                                          : bits_of(number->real + 0);
    digest->hash += mixed(random ^ bits);
    digest->is_real |= number->is_real && !isnan(number->real);
    /* From 0.5 to 1.5 in size, so that two numbers that change places do not cancel. */
    double weight = copysign(0.5 + (double)(int32_t)(random >> 40) * 0x1p-24, real_of(random << 32));
    for (int i = 0; i < 2; i++)
        digest->sums[i][random % DIGEST_SUMS] += weight * place_of(number->real, digest->scale + i);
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

/* What a damaged text lacks reads as 0. */
static Digest digest_read(Arena *arena, const char *text) {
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

/* The root mean square of the relative differences that is still rounding. After an edit it is what a new
 * order of additions gives most numbers, or what it can give any one. */
static double allowance(const Digest *digest, double unit, DigestContext context) {
    if (!digest->is_real)
        return fmax(2 * digest->absolute / unit, context.has_same_driver ? 0 : WHOLE_ROUNDING);
    if (digest->reordering == 0)
        return fmax(4 * digest->relative + 2 * digest->absolute / unit, RESOLUTION);
    bool is_edit = !context.has_same_source && context.has_same_driver;
    double allowed = is_edit ? fmax(digest->relative / 4, digest->reordering / sqrt(fmax(digest->written, 1)))
                             : digest->reordering;
    if (digest->change > 0)
        allowed = fmin(allowed, fmax(CHANGE_SHARE * digest->change / unit, SUM_SHARE * digest->relative));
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
        return arena_format(arena, "the numbers of '%s' are of another size", b->name);
    double squares = 0, unit = ldexp(1, 2 * scale);
    for (size_t i = 0; i < DIGEST_SUMS; i++)
        squares += pow(a->sums[scale - a->scale][i] - b->sums[scale - b->scale][i], 2);
    double distance = sqrt(squares / fmax(fmax(a->written, b->written), 1));
    double allowed = fmax(allowance(a, unit, context), allowance(b, unit, context));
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

static Digests digests_read(Arena *arena, const char *text) {
    Strings parts = text_split(arena, text, ";");
    Digests digests = {.layout = parts.count ? parts.items[0] : ""};
    for (size_t i = 1; i < parts.count; i++)
        *ARENA_PUSH(arena, digests.items, digests.count) = digest_read(arena, parts.items[i]);
    return digests;
}

static const Digest *namesake(Digests digests, const char *name) {
    for (size_t i = 0; i < digests.count; i++)
        if (text_equal(digests.items[i].name, name))
            return &digests.items[i];
    return nullptr;
}

const char *digest_difference(Arena *arena, const char *first, const char *second, DigestContext context) {
    Digests a = digests_read(arena, first), b = digests_read(arena, second);
    if (context.has_same_source && !text_equal(a.layout, b.layout))
        return nullptr; /* they are of configurations that lay their arrays out differently */
    for (size_t i = 0; i < a.count; i++) {
        const Digest *own = &a.items[i], *twin = namesake(b, own->name);
        if (!twin && a.count == b.count && !namesake(a, b.items[i].name))
            twin = &b.items[i]; /* it was renamed */
        const char *difference = twin ? array_difference(arena, own, twin, context)
                                      : arena_format(arena, "'%s' is no longer an output", own->name);
        if (difference)
            return difference;
    }
    return nullptr;
}
