#include "model/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const Setting *settings_find(Settings settings, const char *name) {
    for (size_t i = 0; i < settings.count; i++)
        if (text_equal(settings.items[i].name, name))
            return &settings.items[i];
    return nullptr;
}

static Settings copy_with_room(Arena *arena, Settings settings) {
    Settings copy = {ARENA_NEW(arena, Setting, settings.count + 1), settings.count};
    for (size_t i = 0; i < settings.count; i++)
        copy.items[i] = settings.items[i];
    return copy;
}

Settings settings_with(Arena *arena, Settings settings, Setting setting) {
    Settings copy = copy_with_room(arena, settings);
    const Setting *existing = settings_find(settings, setting.name);
    copy.items[existing ? (size_t)(existing - settings.items) : copy.count++] = setting;
    return copy;
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const Setting *)left)->name, ((const Setting *)right)->name);
}

Json *settings_object(Arena *arena, Settings settings) {
    Settings sorted = copy_with_room(arena, settings);
    qsort(sorted.items, sorted.count, sizeof *sorted.items, by_name);
    Json *object = json_new_object(arena);
    for (const Setting *setting = sorted.items; setting < sorted.items + sorted.count; setting++) {
        if (text_equal(setting->name, LOCAL_SIZE))
            continue;
        if (setting->is_boolean)
            json_add_bool(object, setting->name, text_equal(setting->text, "true"));
        else if (isnan(setting->number))
            json_add_text(object, setting->name, setting->text);
        else
            json_add_spelled_number(object, setting->name, setting->number, setting->text);
    }
    return object;
}

char *settings_json(Arena *arena, Settings settings) {
    Arena scratch = {};
    char *json = json_compact(arena, settings_object(&scratch, settings));
    arena_free(&scratch);
    return json;
}

Settings settings_from_json(Arena *arena, const char *json) {
    Arena scratch = {};
    const Json *object = json_parse(&scratch, json);
    Strings keys = json_keys(&scratch, object);
    Settings settings = {};
    for (size_t i = 0; i < keys.count; i++) {
        const Json *value = json_member(object, keys.items[i]);
        const char *text = json_as_text(value);
        *ARENA_PUSH(arena, settings.items, settings.count) = (Setting){
            arena_text(arena, keys.items[i]), text ? arena_text(arena, text) : json_compact(arena, value),
            json_as_number(value), json_kind(value) == JSON_BOOLEAN};
    }
    arena_free(&scratch);
    return settings;
}
