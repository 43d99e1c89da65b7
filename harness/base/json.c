#include "base/json.h"

#include <ctype.h>
#include <errno.h>
#include <json-c/json.h>
#include <json-c/json_visit.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/json_memory.h"

static void release(void *json) {
    json_object_put(json);
}

static Json *owned(Arena *arena, Json *json) {
    arena_own(arena, memory_require(json), release);
    return json;
}

/* An upper bound, counted from the text before the parser spends memory on each value. An object counts as
 * eight, because json-c gives it a hash table. */
static size_t count_values(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == '{' ? 8 : *text == ',' || *text == '[';
    return count;
}

static const char *spelling_of(const Json *json) {
    json_memory_require(true);
    const char *text = json_object_get_string((Json *)json);
    json_memory_require(false);
    return memory_require((char *)text);
}

/* json-c accepts NaN, Infinity, 1. and 01.5, and would write them back as they are. They are not JSON. */
static bool is_json_real(const char *digits) {
    const char *point = strchr(digits, '.');
    digits += *digits == '-';
    return isdigit((unsigned char)digits[0]) && isdigit((unsigned char)digits[strlen(digits) - 1]) &&
           !(digits[0] == '0' && isdigit((unsigned char)digits[1])) &&
           (!point || isdigit((unsigned char)point[1]));
}

/* json-c clamps an integer that does not fit in 64 bits, so a value at either limit must be one that the text
 * has. */
static bool was_clamped(const Json *integer, const char *text) {
    bool is_at_limit =
        json_object_get_uint64(integer) == UINT64_MAX || json_object_get_int64(integer) == INT64_MIN;
    return is_at_limit && !strstr(text, spelling_of(integer));
}

static int check_number(Json *json, int, Json *, const char *, size_t *, void *text) {
    bool is_bad = (json_object_is_type(json, json_type_double) && !is_json_real(spelling_of(json))) ||
                  (json_object_is_type(json, json_type_int) && was_clamped(json, text));
    return is_bad ? JSON_C_VISIT_RETURN_ERROR : JSON_C_VISIT_RETURN_CONTINUE;
}

static Json *parse_with_flags(Arena *arena, const char *text, int flags) {
    struct json_tokener *parser = memory_require(json_tokener_new_ex(JSON_MOST_DEPTH));
    json_tokener_set_flags(parser, flags);
    json_memory_require(true);
    errno = 0;
    Json *json = json_tokener_parse_ex(parser, text, (int)strlen(text) + 1);
    json_memory_require(false);
    /* The parser also copies the locale, which allocates inside the C library. */
    memory_require(!json && errno == ENOMEM ? nullptr : parser);
    json_tokener_free(parser);
    return json ? owned(arena, json) : nullptr;
}

/* In its strict mode, json-c 0.18 takes every byte past ASCII for a control character. So a text with such
 * bytes is checked as a copy that has letters in their place, and then parsed without that mode. */
static Json *parse_strictly(Arena *arena, const char *text) {
    const char *past_ascii = text;
    while (*past_ascii && !(*past_ascii & 0x80))
        past_ascii++;
    if (!*past_ascii)
        return parse_with_flags(arena, text, JSON_TOKENER_STRICT);
    Arena scratch = {};
    char *copy = arena_text(&scratch, text);
    for (char *at = copy; *at; at++)
        *at = (char)(*at & 0x80 ? 'x' : *at);
    bool is_valid = parse_with_flags(&scratch, copy, JSON_TOKENER_STRICT);
    arena_free(&scratch);
    return is_valid ? parse_with_flags(arena, text, 0) : nullptr;
}

Json *json_parse(Arena *arena, const char *text) {
    if (!text || strlen(text) >= INT_MAX || count_values(text) >= JSON_MOST_VALUES)
        return nullptr;
    Json *json = parse_strictly(arena, text);
    return json && json_c_visit(json, 0, check_number, (char *)text) == 0 ? json : nullptr;
}

JsonKind json_kind(const Json *json) {
    static const JsonKind kinds[] = {
        [json_type_null] = JSON_NULL,     [json_type_boolean] = JSON_BOOLEAN,
        [json_type_double] = JSON_NUMBER, [json_type_int] = JSON_NUMBER,
        [json_type_object] = JSON_OBJECT, [json_type_array] = JSON_ARRAY,
        [json_type_string] = JSON_STRING,
    };
    return kinds[json_object_get_type(json)];
}

Json *json_member(const Json *object, const char *key) {
    return json_object_object_get(object, key);
}

Strings json_keys(Arena *arena, const Json *object) {
    Strings keys = {};
    if (json_kind(object) == JSON_OBJECT)
        for (struct lh_entry *entry = lh_table_head(json_object_get_object(object)); entry;
             entry = lh_entry_next(entry))
            *ARENA_PUSH(arena, keys.items, keys.count) = lh_entry_k(entry);
    return keys;
}

size_t json_count(const Json *array) {
    return json_kind(array) == JSON_ARRAY ? json_object_array_length(array) : 0;
}

Json *json_item(const Json *array, size_t index) {
    return index < json_count(array) ? json_object_array_get_idx(array, index) : nullptr;
}

Strings json_strings(Arena *arena, const Json *array) {
    Strings strings = {};
    for (size_t i = 0; i < json_count(array); i++)
        if (json_kind(json_item(array, i)) == JSON_STRING)
            *ARENA_PUSH(arena, strings.items, strings.count) = json_as_text(json_item(array, i));
    return strings;
}

const char *json_as_text(const Json *json) {
    JsonKind kind = json_kind(json);
    if (kind == JSON_NULL || kind == JSON_ARRAY || kind == JSON_OBJECT)
        return nullptr;
    return spelling_of(json);
}

double json_as_number(const Json *json) {
    return json_kind(json) == JSON_NUMBER ? json_object_get_double(json) : (double)NAN;
}

const char *json_text(const Json *object, const char *key) {
    return json_as_text(json_member(object, key));
}

double json_number(const Json *object, const char *key) {
    return json_as_number(json_member(object, key));
}

Json *json_new_object(Arena *arena) {
    return owned(arena, json_object_new_object());
}

Json *json_new_array(Arena *arena) {
    return owned(arena, json_object_new_array());
}

/* The parent takes over the reference to `value`. */
static Json *attach(Json *parent, const char *key, Json *value) {
    int error = key ? json_object_object_add(parent, key, value) : json_object_array_add(parent, value);
    memory_require(error ? nullptr : parent);
    return value;
}

Json *json_add_object(Json *parent, const char *key) {
    return attach(parent, key, memory_require(json_object_new_object()));
}

Json *json_add_array(Json *parent, const char *key) {
    return attach(parent, key, memory_require(json_object_new_array()));
}

void json_add_text(Json *parent, const char *key, const char *text) {
    attach(parent, key, text ? memory_require(json_object_new_string(text)) : nullptr);
}

void json_add_strings(Json *parent, const char *key, Strings strings) {
    Json *array = json_add_array(parent, key);
    for (size_t i = 0; i < strings.count; i++)
        json_add_text(array, nullptr, strings.items[i]);
}

void json_add_number(Json *parent, const char *key, double number) {
    char digits[NUMBER_TEXT_BYTES];
    if (isfinite(number))
        json_add_spelled_number(parent, key, number, text_of_number(digits, number));
    else
        attach(parent, key, nullptr);
}

void json_add_spelled_number(Json *parent, const char *key, double number, const char *spelling) {
    attach(parent, key, memory_require(json_object_new_double_s(number, spelling)));
}

void json_add_integer(Json *parent, const char *key, int64_t integer) {
    attach(parent, key, memory_require(json_object_new_int64(integer)));
}

void json_add_bool(Json *parent, const char *key, bool value) {
    attach(parent, key, memory_require(json_object_new_boolean(value)));
}

void json_add(Json *parent, const char *key, const Json *value) {
    attach(parent, key, json_object_get((Json *)value));
}

static const char *serialize(const Json *json, int flags) {
    json_memory_require(true);
    const char *text = json_object_to_json_string_ext((Json *)json, flags | JSON_C_TO_STRING_NOSLASHESCAPE);
    json_memory_require(false);
    return memory_require((char *)text);
}

char *json_compact(Arena *arena, const Json *json) {
    return arena_text(arena, serialize(json, JSON_C_TO_STRING_PLAIN));
}

void json_write_compact(Text *out, const Json *json) {
    const char *text = serialize(json, JSON_C_TO_STRING_PLAIN);
    text_append(out, text, strlen(text));
}

void json_write(Text *out, const Json *json) {
    text_add(out, "%s\n", serialize(json, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED));
}
