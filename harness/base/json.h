/* JSON values, parsed and written by json-c. An arena owns each document. JSON's null is nullptr, so every
 * function that reads takes nullptr. */
#pragma once

#include <stdint.h>

#include "base/text.h"

typedef struct json_object Json;

/* A parsed value takes far more memory than its text, so documents past these limits are refused. */
static constexpr int JSON_MOST_DEPTH = 32;
static constexpr size_t JSON_MOST_VALUES = 2'000'000;

/* Returns nullptr unless `text` is valid JSON within the limits above. `text` may be nullptr. */
[[nodiscard]] Json *json_parse(Arena *arena, const char *text);

typedef enum : uint8_t {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} JsonKind;
JsonKind json_kind(const Json *json);

/* Returns nullptr where `object` is no object, or has no such member. */
Json *json_member(const Json *object, const char *key);
/* The keys of an object, in the document's order. */
Strings json_keys(Arena *arena, const Json *object);
/* The length of an array; 0 for any other value. */
size_t json_count(const Json *array);
/* Returns nullptr past the end. */
Json *json_item(const Json *array, size_t index);
/* The items of an array that are strings. */
Strings json_strings(Arena *arena, const Json *array);

/* A string's contents, or the spelling of a number or a boolean; nullptr for any other value. */
const char *json_as_text(const Json *json);
/* NAN unless it is a number. */
double json_as_number(const Json *json);
/* The same two, of an object's member. */
const char *json_text(const Json *object, const char *key);
double json_number(const Json *object, const char *key);

[[nodiscard]] Json *json_new_object(Arena *arena);
[[nodiscard]] Json *json_new_array(Arena *arena);

/* Each of these adds a member to an object, replacing any of the same key, or with a nullptr key appends an
 * item to an array. */
[[nodiscard]] Json *json_add_object(Json *parent, const char *key);
[[nodiscard]] Json *json_add_array(Json *parent, const char *key);
/* nullptr adds null. */
void json_add_text(Json *parent, const char *key, const char *text);
void json_add_strings(Json *parent, const char *key, Strings strings);
/* Uses the fewest digits that read back as `number`. A number that is not finite adds null. */
void json_add_number(Json *parent, const char *key, double number);
/* A number that is written exactly as `spelling`, which must be a JSON number. */
void json_add_spelled_number(Json *parent, const char *key, double number, const char *spelling);
void json_add_integer(Json *parent, const char *key, int64_t integer);
void json_add_bool(Json *parent, const char *key, bool value);
/* Adds a value of another document, which the two then share. nullptr adds null. */
void json_add(Json *parent, const char *key, const Json *value);

/* Without blanks, as the database holds JSON. */
[[nodiscard]] char *json_compact(Arena *arena, const Json *json);
void json_write_compact(Text *out, const Json *json);
/* Indented and followed by a line break, as commands print JSON. */
void json_write(Text *out, const Json *json);
