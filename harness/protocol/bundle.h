/* Several programs of one source, built as one. PoCL takes longer to read its own header than most kernels,
 * and reads it once for a bundle. Each member is a copy of the source under its own defines, in which every
 * name of the file's scope has the member's suffix. No OpenCL calls. */
#pragma once

#include <stdint.h>

#include "base/text.h"

typedef struct {
    uint64_t program_hash;
    const char *options;
} BundleMember;

/* Its members share their text, and all their options but the defines. */
typedef struct {
    BundleMember *members;
    size_t count;
} Bundle;

uint64_t bundle_hash(Bundle bundle);
/* The program's position, or `bundle.count` where it is no member. */
size_t bundle_find(Bundle bundle, uint64_t program_hash);

/* The options other than defines. nullptr where a driver might split them otherwise than at blanks. */
const char *bundle_shared_options(Arena *arena, const char *options);

/* To be built with the first member's options. nullptr where copies of this source could affect each other. A
 * name that was missed is defined twice, so the text then fails to build. */
const char *bundle_text(Arena *arena, Bundle bundle, const char *source);

/* A name from the built bundle, as the source spells it; nullptr where it is not this member's. */
const char *bundle_plain_name(Arena *arena, const char *name, size_t member);
