#include "store/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "store/sql.h"

static Json *value_from(Arena *arena, sqlite3_stmt *row) {
    static const struct {
        const char *name;
        JsonType type;
    } types[] = {{"integer", JSON_NUMBER}, {"real", JSON_NUMBER}, {"text", JSON_STRING},
                 {"object", JSON_OBJECT},  {"array", JSON_ARRAY}, {"true", JSON_BOOLEAN},
                 {"false", JSON_BOOLEAN}};
    Json *json = ARENA_NEW(arena, Json, 1);
    const char *type = sql_view(row, 2);
    for (size_t i = 0; i < COUNT_OF(types) && !json->type; i++)
        if (text_equal(type, types[i].name))
            json->type = types[i].type;
    json->key = sqlite3_column_type(row, 3) == SQLITE_TEXT ? sql_text(arena, row, 3) : nullptr;
    json->number = json->type == JSON_NUMBER ? sql_real(row, 4) : (double)NAN;
    if (sqlite3_column_type(row, 4) == SQLITE_FLOAT) { /* SQLite's own text of it keeps only 15 digits */
        Text digits = {};
        text_add_json_number(&digits, json->number);
        json->text = text_finish(&digits, arena);
    } else {
        json->text = sql_text(arena, row, json->type == JSON_BOOLEAN ? 2 : 4);
    }
    return json;
}

/* Counted from the text, before SQLite spends memory on each. */
static bool has_too_many_values(const char *text) {
    size_t count = 0;
    for (; *text && count < JSON_MOST_VALUES; text++)
        count += *text == ',' || *text == '[' || *text == '{';
    return count == JSON_MOST_VALUES;
}

Json *json_parse(Store *store, Arena *arena, const char *text) {
    struct {
        int64_t id;
        Json **end;
    } open[JSON_MOST_DEPTH];
    Json *root = nullptr;
    size_t depth = 0;
    if (has_too_many_values(text))
        return nullptr;
    sqlite3_stmt *row = sql_query(
        store, "SELECT id, parent, type, key, atom FROM json_tree(iif(json_valid(?1), ?1, NULL))", "t", text);
    while (sql_next(store, row)) {
        while (depth && open[depth - 1].id != sqlite3_column_int64(row, 1))
            depth--;
        if (depth == JSON_MOST_DEPTH) {
            sqlite3_reset(row);
            return nullptr;
        }
        Json *json = value_from(arena, row);
        if (depth) {
            *open[depth - 1].end = json;
            open[depth - 1].end = &json->next;
        } else {
            root = json;
        }
        open[depth].id = sqlite3_column_int64(row, 0);
        open[depth++].end = &json->first;
    }
    return root;
}

const Json *json_member(const Json *object, const char *key) {
    const Json *member = object ? object->first : nullptr;
    while (member && !text_equal(member->key, key))
        member = member->next;
    return member;
}

const Json *json_first(const Json *object, const char *key) {
    const Json *member = json_member(object, key);
    return member ? member->first : nullptr;
}

const char *json_text(const Json *object, const char *key) {
    const Json *member = json_member(object, key);
    return member ? member->text : nullptr;
}

double json_number(const Json *object, const char *key) {
    const Json *member = json_member(object, key);
    return member ? member->number : (double)NAN;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than JSON_MOST_DEPTH */
void json_write(Text *text, const Json *json) {
    if (json->type == JSON_STRING || json->type == JSON_NULL) {
        text_add_json(text, json->text);
    } else if (json->text) {
        text_append(text, json->text, strlen(json->text));
    } else {
        text_append(text, json->type == JSON_OBJECT ? "{" : "[", 1);
        for (const Json *item = json->first; item; item = item->next) {
            if (item->key) {
                text_add_json(text, item->key);
                text_append(text, ":", 1);
            }
            json_write(text, item);
            text_append(text, ",", item->next != nullptr);
        }
        text_append(text, json->type == JSON_OBJECT ? "}" : "]", 1);
    }
}

static int by_key(const void *left, const void *right) {
    return strcmp(((const Json *)left)->key, ((const Json *)right)->key);
}

void json_sort(Arena *arena, Json *object) {
    Json *members = nullptr;
    size_t count = 0;
    for (const Json *member = object->first; member; member = member->next)
        *ARENA_PUSH(arena, members, count) = *member;
    if (!members)
        return;
    qsort(members, count, sizeof *members, by_key);
    for (size_t i = 0; i < count; i++)
        members[i].next = i + 1 < count ? &members[i + 1] : nullptr;
    object->first = members;
}
