/* A bundle is several programs of one source that are built as one program. PoCL takes longer to compile its
 * own header than most kernels, and with a bundle it does that only once. Each member is a copy of the source
 * under its own defines, in which every file-scope name has that member's suffix. This module makes no OpenCL
 * calls. */
#pragma once

#include <stdint.h>

#include "base/text.h"

typedef struct {
    uint64_t program_hash;
    const char *options;
} BundleMember;

/* The members have the same source, and the same options apart from the defines. */
typedef struct {
    BundleMember *members;
    size_t count;
} Bundle;

/* Identifies the bundle by its members and their order. */
uint64_t bundle_hash(Bundle bundle);
/* Returns the program's position, or `bundle.count` if it is not a member. */
size_t bundle_find(Bundle bundle, uint64_t program_hash);

/* Returns the options other than defines. Returns nullptr if they contain quotes or the like, which a driver
 * might split differently. */
const char *bundle_shared_options(Arena *arena, const char *options);

/* Returns the bundle's source, which must be built with the first member's options. Returns nullptr if copies
 * of this source could affect each other. A name that the scan misses is defined twice, so that the build
 * fails. */
const char *bundle_text(Arena *arena, Bundle bundle, const char *source);

/* Removes the member's suffix from a name in the built bundle. Returns nullptr if the name does not have that
 * suffix. */
const char *bundle_plain_name(Arena *arena, const char *name, size_t member);
