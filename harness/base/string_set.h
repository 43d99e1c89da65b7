/* Distinct strings in the order met, for lists too long to search. The strings are not copied. */
#pragma once

#include "base/text.h"

/* Starts as {}. */
typedef struct {
    Strings list;
    size_t *slots; /* a hash table of places in the list, from 1 */
    size_t slot_count;
} StringSet;

/* The place of `string` in the list, to whose end it is added if it is new. */
size_t string_set_add(Arena *arena, StringSet *distinct, const char *string);
