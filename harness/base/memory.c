#include "base/memory.h"

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
static constexpr size_t RED_ZONE_BYTES = 16;
#else
static constexpr size_t RED_ZONE_BYTES = 0;
#define ASAN_POISON_MEMORY_REGION(address, size_bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size_bytes) ((void)0)
#endif

static constexpr size_t BLOCK_BYTES = 32768;
static constexpr size_t ALIGNMENT = 16;
static constexpr size_t FIRST_CAPACITY = 4;

struct ArenaBlock {
    struct ArenaBlock *next;
    size_t used_bytes, size_bytes;
    alignas(ALIGNMENT) char bytes[];
};

struct ArenaCleanup {
    struct ArenaCleanup *next;
    void (*release)(void *object);
    void *object;
};

typedef struct GrowingArray {
    const struct GrowingArray *self; /* tells this header from the bytes in front of any other array */
    size_t capacity;
    alignas(ALIGNMENT) char items[];
} GrowingArray;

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

void *memory_require(void *block) {
    if (!block)
        fail(EXIT_ENVIRONMENT, "out of memory");
    return block;
}

void *arena_zeroed(Arena *arena, size_t count, size_t size_bytes) {
    size_t wanted = total_bytes(count, size_bytes);
    size_t needed = (wanted + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + RED_ZONE_BYTES;
    struct ArenaBlock *block = arena->blocks;
    if (!block || block->size_bytes - block->used_bytes < needed) {
        size_t room = needed > BLOCK_BYTES ? needed : BLOCK_BYTES;
        block = memory_zeroed(1, sizeof *block + room);
        block->size_bytes = room;
        block->next = arena->blocks;
        arena->blocks = block;
        ASAN_POISON_MEMORY_REGION(block->bytes, room);
    }
    char *start = block->bytes + block->used_bytes;
    block->used_bytes += needed;
    ASAN_UNPOISON_MEMORY_REGION(start, wanted);
    return start;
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

void arena_own(Arena *arena, void *object, void (*release)(void *object)) {
    struct ArenaCleanup *cleanup = ARENA_NEW(arena, struct ArenaCleanup, 1);
    *cleanup = (struct ArenaCleanup){arena->cleanups, release, object};
    arena->cleanups = cleanup;
}

static void release_objects(Arena *arena) {
    for (; arena->cleanups; arena->cleanups = arena->cleanups->next)
        arena->cleanups->release(arena->cleanups->object);
}

void arena_free(Arena *arena) {
    release_objects(arena);
    while (arena->blocks) {
        struct ArenaBlock *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}

void arena_clear(Arena *arena) {
    struct ArenaBlock *block = arena->blocks;
    if (!block || block->next) {
        arena_free(arena);
        return;
    }
    release_objects(arena);
    ASAN_UNPOISON_MEMORY_REGION(block->bytes, block->used_bytes);
    memset(block->bytes, 0, block->used_bytes);
    ASAN_POISON_MEMORY_REGION(block->bytes, block->used_bytes);
    block->used_bytes = 0;
}

void *arena_grow(Arena *arena, void *array, size_t count, size_t item_bytes) {
    if (count) {
        GrowingArray *old = (GrowingArray *)((char *)array - offsetof(GrowingArray, items));
        assert(old->self == old && "ARENA_PUSH was given an array that it did not make");
        if (count < old->capacity) {
            memset(old->items + count * item_bytes, 0, item_bytes);
            return array;
        }
    }
    size_t capacity = count ? 2 * count : FIRST_CAPACITY;
    GrowingArray *grown = arena_zeroed(arena, 1, sizeof *grown + total_bytes(capacity, item_bytes));
    grown->self = grown;
    grown->capacity = capacity;
    return count ? memcpy(grown->items, array, count * item_bytes) : grown->items;
}
