#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static char *make_room(Text *text, size_t size_bytes) {
    if (text->capacity - text->length <= size_bytes) {
        text->capacity = 2 * (text->length + size_bytes) + 64;
        text->bytes = memory_resize(text->bytes, text->capacity, 1);
    }
    return text->bytes + text->length;
}

void text_append(Text *text, const void *bytes, size_t size_bytes) {
    char *end = make_room(text, size_bytes);
    if (size_bytes)
        memcpy(end, bytes, size_bytes);
    end[size_bytes] = '\0';
    text->length += size_bytes;
}

void text_add(Text *text, const char *format, ...) {
    size_t length = 0, room;
    do {
        char *end = make_room(text, length);
        room = text->capacity - text->length;
        va_list values;
        va_start(values, format);
        length = (size_t)vsnprintf(end, room, format, values);
        va_end(values);
    } while (length >= room);
    text->length += length;
}

const char *text_of_number(char digits[static NUMBER_TEXT_BYTES], double number) {
    if (fabs(number) < 1e15 && number == trunc(number)) { /* most are, and an integer prints faster */
        snprintf(digits, NUMBER_TEXT_BYTES, "%lld", (long long)number);
        return digits;
    }
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, NUMBER_TEXT_BYTES, "%.*g", precision, number);
        if (strtod(digits, nullptr) == number)
            break;
    }
    return digits;
}

void text_add_number(Text *text, double number) {
    char room[NUMBER_TEXT_BYTES];
    const char *digits = isfinite(number) ? text_of_number(room, number) : "null";
    text_append(text, digits, strlen(digits));
}

const char *text_string(const Text *text) {
    return text->length ? text->bytes : "";
}

char *text_finish(Text *text, Arena *arena) {
    char *string = arena_bytes(arena, text->bytes, text->length);
    text_free(text);
    return string;
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){};
}

Strings text_split(Arena *arena, const char *string, const char *separators) {
    Strings pieces = {};
    while (*string) {
        const char *start = string, *end = string + strcspn(string, separators);
        string = *end ? end + 1 : end;
        while (start < end && isspace((unsigned char)*start))
            start++;
        while (start < end && isspace((unsigned char)end[-1]))
            end--;
        if (start < end)
            *ARENA_PUSH(arena, pieces.items, pieces.count) = arena_bytes(arena, start, (size_t)(end - start));
    }
    return pieces;
}

char *text_without_mark(const char *string) {
    return (char *)string + (text_starts_with(string, "\xEF\xBB\xBF") ? 3 : 0);
}

bool text_equal(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

bool text_is_among(Strings list, const char *string) {
    for (size_t i = 0; i < list.count; i++)
        if (text_equal(list.items[i], string))
            return true;
    return false;
}

bool text_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(string + length - suffix_length, suffix) == 0;
}

bool text_contains(const char *string, const char *piece) {
    size_t length = strlen(piece);
    for (; *string; string++)
        if (strncasecmp(string, piece, length) == 0)
            return true;
    return length == 0;
}

int text_position(const char *word, const char *const *list) {
    for (int i = 0; word && list[i]; i++)
        if (strcasecmp(word, list[i]) == 0)
            return i;
    return -1;
}

static size_t edit_distance(const char *left, const char *right) {
    constexpr size_t LONGEST = 64;
    size_t row[LONGEST + 1] = {}, width = strnlen(right, LONGEST);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; i < LONGEST && left[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t replaced = diagonal + (strncasecmp(left + i, right + j - 1, 1) != 0);
            size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[width];
}

const char *text_nearest(const char *word, const char *const *candidates, size_t count) {
    size_t nearest = 0, least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return candidates[nearest];
}

double text_power(const char *string) {
    char *end;
    double base = (double)strtoul(string, &end, 10);
    bool is_shift = text_starts_with(end, "<<");
    if (!isdigit((unsigned char)*string) || (*end != '^' && !is_shift))
        return 0;
    const char *power = end + (is_shift ? 2 : 1);
    double number = is_shift ? base * exp2(strtod(power, nullptr)) : pow(base, strtod(power, nullptr));
    return *power && !power[strspn(power, "0123456789")] && number <= 0x1p53 ? number : 0;
}

size_t strings_add_distinct(Arena *arena, Strings *list, const char *string) {
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i], string))
            return i;
    *ARENA_PUSH(arena, list->items, list->count) = string;
    return list->count - 1;
}
