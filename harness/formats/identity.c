#include "formats/identity.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Appends one text of a UUID's hash input. This resembles JSON, but it must not follow a library's choice of
 * escapes. */
static void append_hash_input(Text *input, const char *text) {
    if (!text) {
        text_append(input, "null", 4);
        return;
    }
    text_append(input, "\"", 1);
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\')
            plain++;
        if (plain)
            text_append(input, text, plain);
        else
            text_add(input, (unsigned char)*text < ' ' ? "\\u%04x" : "\\%c", *text);
        text += plain ? plain : 1;
    }
    text_append(input, "\"", 1);
}

char *identity_uuid(Arena *arena, const char *const *texts, size_t count) {
    Text input = {};
    for (size_t i = 0; i < count; i++)
        append_hash_input(&input, texts[i]);
    XXH128_hash_t hash = XXH3_128bits(input.bytes, input.length);
    text_free(&input);
    unsigned long long high = hash.high64, low = hash.low64;
    /* UUID version 8 is reserved for an application's own scheme. */
    return arena_format(arena, "%08llx-%04llx-8%03llx-%04llx-%012llx", high >> 32, high >> 16 & 0xFFFF,
                        high & 0xFFF, 0x8000 | (low >> 48 & 0x3FFF), low & 0xFFFFFFFFFFFF);
}

const char *identity_scalar(char digits[static NUMBER_TEXT_BYTES], const Json *value) {
    const char *spelling = json_as_text(value);
    if (json_kind(value) != JSON_NUMBER)
        return spelling;
    /* An integer keeps all of its 64 bits, which a double would round. */
    char *end = nullptr;
    errno = 0;
    long long integer = strtoll(spelling, &end, 10);
    if (*end || errno)
        return isfinite(json_as_number(value)) ? text_of_number(digits, json_as_number(value)) : "null";
    snprintf(digits, NUMBER_TEXT_BYTES, "%lld", integer);
    return digits;
}

/* Adds a copy of `value` in which each number has its shortest spelling. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than JSON_MOST_DEPTH */
static void add_normalized(Arena *arena, Json *parent, const char *key, const Json *value) {
    char digits[NUMBER_TEXT_BYTES];
    if (json_kind(value) == JSON_OBJECT) {
        Json *copy = json_add_object(parent, key);
        Strings keys = json_keys(arena, value);
        for (size_t i = 0; i < keys.count; i++)
            add_normalized(arena, copy, keys.items[i], json_member(value, keys.items[i]));
    } else if (json_kind(value) == JSON_ARRAY) {
        Json *copy = json_add_array(parent, key);
        for (size_t i = 0; i < json_count(value); i++)
            add_normalized(arena, copy, nullptr, json_item(value, i));
    } else if (json_kind(value) == JSON_BOOLEAN) {
        json_add(parent, key, value);
    } else if (isfinite(json_as_number(value))) {
        json_add_spelled_number(parent, key, json_as_number(value), identity_scalar(digits, value));
    } else {
        json_add_text(parent, key, json_kind(value) == JSON_STRING ? json_as_text(value) : nullptr);
    }
}

/* json-c writes a line break as \n, but stored settings have always had \u000a, and likewise for the others.
 */
static char *lengthen_escapes(Arena *arena, char *json) {
    static const char letters[] = "bfnrt", characters[] = "\b\f\n\r\t";
    if (!strchr(json, '\\'))
        return json;
    Text text = {};
    while (*json) {
        size_t length = *json == '\\' ? 2 : 1;
        const char *letter = length == 2 ? strchr(letters, json[1]) : nullptr;
        if (letter)
            text_add(&text, "\\u%04x", (unsigned)characters[letter - letters]);
        else
            text_append(&text, json, length);
        json += length;
    }
    return text_finish(&text, arena);
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

char *identity_settings(Arena *arena, const Json *object, bool keeps_spelling) {
    Strings keys = json_keys(arena, object);
    if (keys.count)
        qsort(keys.items, keys.count, sizeof *keys.items, compare_texts);
    Json *sorted = json_new_object(arena);
    for (size_t i = 0; i < keys.count; i++) {
        const Json *value = json_member(object, keys.items[i]);
        if (keeps_spelling && isfinite(json_as_number(value)))
            json_add(sorted, keys.items[i], value);
        else
            add_normalized(arena, sorted, keys.items[i], value);
    }
    return lengthen_escapes(arena, json_compact(arena, sorted));
}
