/* A set of strings that remembers the order in which they were added, for lists too long to search. The
 * strings are not copied. */
#pragma once

#include "base/text.h"

/* Starts as {}. */
typedef struct {
    Strings list;
    size_t *slots; /* a hash table of positions in the list, counted from 1 */
    size_t slot_count;
} StringSet;

/* Appends `string` to the list if it is new. Returns its position. */
size_t string_set_add(Arena *arena, StringSet *set, const char *string);
