#include "store/old_json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "store/sql.h"

static OldJson *value_from(Arena *arena, sqlite3_stmt *row) {
    static const struct {
        const char *name;
        OldJsonType type;
    } types[] = {{"integer", OLD_JSON_NUMBER}, {"real", OLD_JSON_NUMBER}, {"text", OLD_JSON_STRING},
                 {"object", OLD_JSON_OBJECT},  {"array", OLD_JSON_ARRAY}, {"true", OLD_JSON_BOOLEAN},
                 {"false", OLD_JSON_BOOLEAN}};
    OldJson *json = ARENA_NEW(arena, OldJson, 1);
    const char *type = sql_view(row, 2);
    for (size_t i = 0; i < COUNT_OF(types) && !json->type; i++)
        if (text_equal(type, types[i].name))
            json->type = types[i].type;
    json->key = sqlite3_column_type(row, 3) == SQLITE_TEXT ? sql_text(arena, row, 3) : nullptr;
    json->number = json->type == OLD_JSON_NUMBER ? sql_real(row, 4) : (double)NAN;
    if (sqlite3_column_type(row, 4) == SQLITE_FLOAT) { /* SQLite's own text of it keeps only 15 digits */
        Text digits = {};
        text_add_number(&digits, json->number);
        json->text = text_finish(&digits, arena);
    } else {
        json->text = sql_text(arena, row, json->type == OLD_JSON_BOOLEAN ? 2 : 4);
    }
    return json;
}

/* Counted from the text, before SQLite spends memory on each. */
static bool has_too_many_values(const char *text) {
    size_t count = 0;
    for (; *text && count < OLD_JSON_MOST_VALUES; text++)
        count += *text == ',' || *text == '[' || *text == '{';
    return count == OLD_JSON_MOST_VALUES;
}

OldJson *old_json_parse(Store *store, Arena *arena, const char *text) {
    struct {
        int64_t id;
        OldJson **end;
    } open[OLD_JSON_MOST_DEPTH];
    OldJson *root = nullptr;
    size_t depth = 0;
    if (has_too_many_values(text))
        return nullptr;
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT id, parent, type, key, atom FROM json_tree(iif(json_valid(?1), ?1, NULL))", text);
    while (sql_next(store, row)) {
        while (depth && open[depth - 1].id != sqlite3_column_int64(row, 1))
            depth--;
        if (depth == OLD_JSON_MOST_DEPTH) {
            sqlite3_reset(row);
            return nullptr;
        }
        OldJson *json = value_from(arena, row);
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

const OldJson *old_json_member(const OldJson *object, const char *key) {
    const OldJson *member = object ? object->first : nullptr;
    while (member && !text_equal(member->key, key))
        member = member->next;
    return member;
}

const OldJson *old_json_first(const OldJson *object, const char *key) {
    const OldJson *member = old_json_member(object, key);
    return member ? member->first : nullptr;
}

const char *old_json_text(const OldJson *object, const char *key) {
    const OldJson *member = old_json_member(object, key);
    return member ? member->text : nullptr;
}

double old_json_number(const OldJson *object, const char *key) {
    const OldJson *member = old_json_member(object, key);
    return member ? member->number : (double)NAN;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than OLD_JSON_MOST_DEPTH */
void old_json_write(Text *text, const OldJson *json) {
    if (json->type == OLD_JSON_STRING || json->type == OLD_JSON_NULL) {
        text_add_json(text, json->text);
    } else if (json->text) {
        text_append(text, json->text, strlen(json->text));
    } else {
        text_append(text, json->type == OLD_JSON_OBJECT ? "{" : "[", 1);
        for (const OldJson *item = json->first; item; item = item->next) {
            if (item->key) {
                text_add_json(text, item->key);
                text_append(text, ":", 1);
            }
            old_json_write(text, item);
            text_append(text, ",", item->next != nullptr);
        }
        text_append(text, json->type == OLD_JSON_OBJECT ? "}" : "]", 1);
    }
}

static int by_key(const void *left, const void *right) {
    return strcmp(((const OldJson *)left)->key, ((const OldJson *)right)->key);
}

void old_json_sort(Arena *arena, OldJson *object) {
    OldJson *members = nullptr;
    size_t count = 0;
    for (const OldJson *member = object->first; member; member = member->next)
        *ARENA_PUSH(arena, members, count) = *member;
    if (!members)
        return;
    qsort(members, count, sizeof *members, by_key);
    for (size_t i = 0; i < count; i++)
        members[i].next = i + 1 < count ? &members[i + 1] : nullptr;
    object->first = members;
}
