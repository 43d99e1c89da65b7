/* Finds the names that would clash between copies of one source in a bundle. It reads every branch of every
 * #if, and expands no macros. */
#pragma once

#include "base/text.h"

/* Each name is listed once. */
typedef struct {
    /* The macros that the source defines or undefines, and those that its build options define. */
    Strings macros;
    /* Its functions, types, tags, constants and enumerators. Names that a macro produces are missing. */
    Strings declared;
} BundleNames;

/* Both lists are empty if renaming or repeating the source could change its meaning. */
BundleNames bundle_names_find(Arena *arena, const char *source, Strings option_macros);
