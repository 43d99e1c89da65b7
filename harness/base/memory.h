/* Allocation that never returns nullptr: running out of memory ends the process with EXIT_ENVIRONMENT. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/fail.h"

[[nodiscard]] void *memory_zeroed(size_t count, size_t size_bytes);
[[nodiscard]] void *memory_resize(void *block, size_t count, size_t size_bytes);
/* Returns `block`, which a library has allocated, and ends the process if it is nullptr. */
void *memory_require(void *block);

/* Owns many allocations, which are all freed together. Starts as {}. Under AddressSanitizer, the bytes around
 * each allocation are poisoned. */
typedef struct {
    struct ArenaBlock *blocks;
    struct ArenaCleanup *cleanups;
} Arena;

[[nodiscard]] void *arena_zeroed(Arena *arena, size_t count, size_t size_bytes);
#define ARENA_NEW(arena, type, count) ((type *)arena_zeroed(arena, count, sizeof(type)))
/* A copy with a terminating NUL. */
[[nodiscard]] char *arena_bytes(Arena *arena, const void *bytes, size_t size_bytes);
/* A copy of `text`; nullptr stays nullptr. */
[[nodiscard]] char *arena_text(Arena *arena, const char *text);
[[nodiscard]] char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
[[nodiscard]] char *arena_vformat(Arena *arena, const char *format, va_list values) PRINTF_LIKE(2, 0);
/* Calls `release(object)` when the arena is freed or cleared. This gives it a library's object to own. */
void arena_own(Arena *arena, void *object, void (*release)(void *object));
/* Frees everything; the arena can be used again. */
void arena_free(Arena *arena);
/* As arena_free, but keeps one block, which makes it faster inside a loop. */
void arena_clear(Arena *arena);

/* Appends a zeroed item to a growing array, and points to that item. The array must start with a count of 0
 * and grow only this way, because its capacity is stored in front of its first item. */
#define ARENA_PUSH(arena, array, count) \
    ((array) = arena_grow(arena, array, count, sizeof *(array)), &(array)[(count)++])
[[nodiscard]] void *arena_grow(Arena *arena, void *array, size_t count, size_t item_bytes);
