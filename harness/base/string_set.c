#include "base/string_set.h"

#include <string.h>
#include <xxhash.h>

/* The slot that holds `string`, else the empty one that would. */
static size_t *slot_of(const StringSet *distinct, const char *string) {
    size_t mask = distinct->slot_count - 1, at = (size_t)XXH3_64bits(string, strlen(string)) & mask;
    while (distinct->slots[at] && !text_equal(distinct->list.items[distinct->slots[at] - 1], string))
        at = (at + 1) & mask;
    return &distinct->slots[at];
}

size_t string_set_add(Arena *arena, StringSet *distinct, const char *string) {
    if (2 * distinct->list.count >= distinct->slot_count) {
        distinct->slot_count = distinct->slot_count ? 4 * distinct->slot_count : 16;
        distinct->slots = ARENA_NEW(arena, size_t, distinct->slot_count);
        for (size_t i = 0; i < distinct->list.count; i++)
            *slot_of(distinct, distinct->list.items[i]) = i + 1;
    }
    size_t *slot = slot_of(distinct, string);
    if (!*slot) {
        *ARENA_PUSH(arena, distinct->list.items, distinct->list.count) = string;
        *slot = distinct->list.count;
    }
    return *slot - 1;
}
