#include "search/index_set.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"

/* Returns the slot that holds `index`, or the empty one where it belongs. */
static size_t *find_slot(const IndexSet *set, uint64_t index) {
    size_t mask = set->slot_count - 1;
    size_t at = (size_t)XXH3_64bits(&index, sizeof index) & mask;
    while (set->slots[at] && set->items[set->slots[at] - 1] != index)
        at = (at + 1) & mask;
    return &set->slots[at];
}

static void double_capacity(IndexSet *set) {
    set->slot_count = set->slot_count ? 2 * set->slot_count : 64;
    set->items = memory_resize(set->items, set->slot_count / 2, sizeof *set->items);
    free(set->slots);
    set->slots = memory_zeroed(set->slot_count, sizeof *set->slots);
    for (size_t i = 0; i < set->count; i++)
        *find_slot(set, set->items[i]) = i + 1;
}

bool index_set_add(IndexSet *set, uint64_t index) {
    if (set->count == set->slot_count / 2)
        double_capacity(set);
    size_t *slot = find_slot(set, index);
    if (*slot)
        return false;
    set->items[set->count++] = index;
    *slot = set->count;
    return true;
}

bool index_set_has(const IndexSet *set, uint64_t index) {
    return set->count && *find_slot(set, index);
}

size_t index_set_position(const IndexSet *set, uint64_t index) {
    return *find_slot(set, index) - 1;
}

void index_set_free(IndexSet *set) {
    free(set->items);
    free(set->slots);
    *set = (IndexSet){};
}
