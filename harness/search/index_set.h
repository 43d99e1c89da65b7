/* A set of 64-bit numbers, such as configuration indices, that remembers the order in which they were added.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Starts as {}. */
typedef struct {
    uint64_t *items;
    size_t count;
    size_t *slots; /* a hash table of positions in `items`, counted from 1 */
    size_t slot_count;
} IndexSet;

/* Returns false where the set already has it. */
bool index_set_add(IndexSet *set, uint64_t index);
bool index_set_has(const IndexSet *set, uint64_t index);
/* Returns the position of `index` in `items`. The set must have it. */
size_t index_set_position(const IndexSet *set, uint64_t index);
/* Leaves the set empty. */
void index_set_free(IndexSet *set);
