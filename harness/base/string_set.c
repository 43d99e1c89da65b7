#include "base/string_set.h"

#include <string.h>
#include <xxhash.h>

/* The slot that holds `string`, else the empty one that would. */
static size_t *slot_of(const StringSet *set, const char *string) {
    size_t mask = set->slot_count - 1, at = (size_t)XXH3_64bits(string, strlen(string)) & mask;
    while (set->slots[at] && !text_equal(set->list.items[set->slots[at] - 1], string))
        at = (at + 1) & mask;
    return &set->slots[at];
}

size_t string_set_add(Arena *arena, StringSet *set, const char *string) {
    if (2 * set->list.count >= set->slot_count) {
        set->slot_count = set->slot_count ? 4 * set->slot_count : 16;
        set->slots = ARENA_NEW(arena, size_t, set->slot_count);
        for (size_t i = 0; i < set->list.count; i++)
            *slot_of(set, set->list.items[i]) = i + 1;
    }
    size_t *slot = slot_of(set, string);
    if (!*slot) {
        *ARENA_PUSH(arena, set->list.items, set->list.count) = string;
        *slot = set->list.count;
    }
    return *slot - 1;
}
