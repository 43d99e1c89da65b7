#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32768, ALIGNMENT = 16, FIRST_CAPACITY = 4 };

struct ArenaBlock {
    struct ArenaBlock *next;
    size_t used_bytes, size_bytes;
    alignas(ALIGNMENT) char bytes[];
};

static size_t total_bytes(size_t count, size_t size_bytes) {
    if (size_bytes && count > SIZE_MAX / 2 / size_bytes)
        fail(EXIT_ENVIRONMENT, "out of memory: %zu items of %zu bytes", count, size_bytes);
    return count && size_bytes ? count * size_bytes : 1;
}

static void *granted(void *block, size_t size_bytes) {
    if (!block)
        fail(EXIT_ENVIRONMENT, "out of memory: %zu bytes were refused", size_bytes);
    return block;
}

void *memory_zeroed(size_t count, size_t size_bytes) {
    size_t total = total_bytes(count, size_bytes);
    return granted(calloc(1, total), total);
}

void *memory_resize(void *block, size_t count, size_t size_bytes) {
    size_t total = total_bytes(count, size_bytes);
    return granted(realloc(block, total), total);
}

void *arena_zeroed(Arena *arena, size_t count, size_t size_bytes) {
    size_t needed = (total_bytes(count, size_bytes) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct ArenaBlock *block = arena->blocks;
    if (!block || block->size_bytes - block->used_bytes < needed) {
        size_t room = needed > BLOCK_BYTES ? needed : BLOCK_BYTES;
        block = memory_zeroed(1, sizeof *block + room);
        block->size_bytes = room;
        block->next = arena->blocks;
        arena->blocks = block;
    }
    block->used_bytes += needed;
    return block->bytes + block->used_bytes - needed;
}

char *arena_bytes(Arena *arena, const void *bytes, size_t size_bytes) {
    char *copy = arena_zeroed(arena, size_bytes + 1, 1);
    return size_bytes ? memcpy(copy, bytes, size_bytes) : copy;
}

char *arena_text(Arena *arena, const char *text) {
    return text ? arena_bytes(arena, text, strlen(text)) : nullptr;
}

char *arena_vformat(Arena *arena, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    size_t size_bytes = (size_t)vsnprintf(nullptr, 0, format, again) + 1;
    va_end(again);
    char *text = arena_zeroed(arena, size_bytes, 1);
    vsnprintf(text, size_bytes, format, values);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = arena_vformat(arena, format, values);
    va_end(values);
    return text;
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        struct ArenaBlock *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}

void arena_clear(Arena *arena) {
    struct ArenaBlock *block = arena->blocks;
    if (block && !block->next) {
        memset(block->bytes, 0, block->used_bytes);
        block->used_bytes = 0;
    } else {
        arena_free(arena);
    }
}

/* The capacity is implied: the count rounded up to a power of two. */
void *arena_grow(Arena *arena, void *array, size_t count, size_t item_bytes) {
    if (count == 0)
        return arena_zeroed(arena, FIRST_CAPACITY, item_bytes);
    if (count < FIRST_CAPACITY || (count & (count - 1)))
        return array;
    return memcpy(arena_zeroed(arena, 2 * count, item_bytes), array, count * item_bytes);
}
