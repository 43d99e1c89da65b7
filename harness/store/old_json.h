/* JSON text as a tree. SQLite does the parsing, which is why this lives in store/. */
#pragma once

#include "store/store.h"

typedef enum {
    OLD_JSON_NULL,
    OLD_JSON_BOOLEAN,
    OLD_JSON_NUMBER,
    OLD_JSON_STRING,
    OLD_JSON_ARRAY,
    OLD_JSON_OBJECT
} OldJsonType;

typedef struct OldJson {
    OldJsonType type;
    const char *key;  /* of a member of an object */
    const char *text; /* of a string, a number or a boolean; otherwise nullptr */
    double number;    /* NAN unless it is one */
    struct OldJson *first, *next;
} OldJson;

enum { OLD_JSON_MOST_DEPTH = 32, OLD_JSON_MOST_VALUES = 2000000 };

/* nullptr unless `text` is valid JSON within the limits above. */
OldJson *old_json_parse(Store *store, Arena *arena, const char *text);

/* These take nullptr for `object`, and give nullptr, or NAN, where it has no such member. */
const OldJson *old_json_member(const OldJson *object, const char *key);
const OldJson *old_json_first(const OldJson *object, const char *key); /* the first item inside that member */
const char *old_json_text(const OldJson *object, const char *key);
double old_json_number(const OldJson *object, const char *key);

/* Appends `json` without blanks. */
void old_json_write(Text *text, const OldJson *json);
/* Puts an object's members in order of key, as sizes and configurations are stored. */
void old_json_sort(Arena *arena, OldJson *object);
