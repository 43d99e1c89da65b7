/* Allocation that never returns nullptr: running out of memory ends the process with EXIT_ENVIRONMENT. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/fail.h"

void *memory_zeroed(size_t count, size_t size_bytes);
void *memory_resize(void *block, size_t count, size_t size_bytes);

/* Owns many allocations that end together. Starts as {}. */
typedef struct {
    struct ArenaBlock *blocks;
} Arena;

void *arena_zeroed(Arena *arena, size_t count, size_t size_bytes);
#define ARENA_NEW(arena, type, count) ((type *)arena_zeroed(arena, count, sizeof(type)))

/* A copy with a terminating NUL. */
char *arena_bytes(Arena *arena, const void *bytes, size_t size_bytes);
/* A copy of `text`; nullptr stays nullptr. */
char *arena_text(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list values) PRINTF_LIKE(2, 0);
/* Frees everything; the arena can be used again. */
void arena_free(Arena *arena);
/* The same for a loop's every turn: it keeps one block for the next. */
void arena_clear(Arena *arena);

/* Appends a zeroed item to `array`, which starts as nullptr and grows only this way, and points to the item.
 */
#define ARENA_PUSH(arena, array, count) \
    ((array) = arena_grow(arena, array, count, sizeof *(array)), &(array)[(count)++])
void *arena_grow(Arena *arena, void *array, size_t count, size_t item_bytes);
