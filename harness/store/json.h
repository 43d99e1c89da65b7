/* JSON text as a tree. SQLite does the parsing, which is why this lives in store/. */
#pragma once

#include "store/store.h"

typedef enum { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonType;

typedef struct Json {
    JsonType type;
    const char *key;  /* of a member of an object */
    const char *text; /* of a string, a number or a boolean; otherwise nullptr */
    double number;    /* NAN unless it is one */
    struct Json *first, *next;
} Json;

enum { JSON_MOST_DEPTH = 32, JSON_MOST_VALUES = 2000000 };

/* nullptr unless `text` is valid JSON within the limits above. */
Json *json_parse(Store *store, Arena *arena, const char *text);

/* These take nullptr for `object`, and give nullptr, or NAN, where it has no such member. */
const Json *json_member(const Json *object, const char *key);
const Json *json_first(const Json *object, const char *key); /* the first item inside that member */
const char *json_text(const Json *object, const char *key);
double json_number(const Json *object, const char *key);

/* Appends `json` without blanks. */
void json_write(Text *text, const Json *json);
/* Puts an object's members in order of key, as sizes and configurations are stored. */
void json_sort(Arena *arena, Json *object);
