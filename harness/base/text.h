/* A growing string, and helpers that split, compare and search strings. */
#pragma once

#include "base/memory.h"

/* Starts as {}. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

void text_append(Text *text, const void *bytes, size_t size_bytes);
void text_add(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Writes the fewest digits that read back as `number` into `digits`, and returns that. */
static constexpr size_t NUMBER_TEXT_BYTES = 32;
const char *text_of_number(char digits[static NUMBER_TEXT_BYTES], double number);
/* Appends the same; `null` where the number is not finite. */
void text_add_number(Text *text, double number);
/* Never nullptr. Valid until the next change. */
const char *text_string(const Text *text);
/* Moves the string into `arena` and leaves `text` empty. */
[[nodiscard]] char *text_finish(Text *text, Arena *arena);
void text_free(Text *text);

typedef struct {
    const char **items;
    size_t count;
} Strings;

/* The pieces between any of `separators`, trimmed of blanks; empty pieces are dropped. */
Strings text_split(Arena *arena, const char *string, const char *separators);

/* Skips a UTF-8 byte-order mark at the start, if there is one. */
char *text_without_mark(const char *string);

/* nullptr equals only nullptr. */
bool text_equal(const char *left, const char *right);
bool text_is_among(Strings list, const char *string);
/* Appends `string` unless the list has it. Returns its position. */
size_t strings_add_distinct(Arena *arena, Strings *list, const char *string);
bool text_starts_with(const char *string, const char *prefix);
/* These two ignore letter case. */
bool text_ends_with(const char *string, const char *suffix);
bool text_contains(const char *string, const char *piece);

/* The position of `word`, in any letter case, in a list that ends with nullptr; -1 where it is absent. */
int text_position(const char *word, const char *const *list);
/* The candidate that `word` is most likely a misspelling of. Needs count >= 1. */
const char *text_nearest(const char *word, const char *const *candidates, size_t count);
/* The value of "2^20" or "1<<20", as a size is printed and typed; 0 for any other text. */
double text_power(const char *string);
