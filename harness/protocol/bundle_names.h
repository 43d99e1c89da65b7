/* The names that copies of one source would share, read from its text with every branch of every #if. */
#pragma once

#include "base/text.h"

typedef struct {
    Strings macros; /* that it defines or undefines, and the given ones */
    Strings
        declared; /* its functions, types, tags, constants and enumerators, but for those that macros make */
} Names;

/* Each name is listed once. None is `declared` where renaming or repeating could change the source's meaning.
 */
Names bundle_names(Arena *arena, const char *source, Strings given_macros);
