#include "base/settings.h"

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
    const Setting *namesake = settings_find(settings, setting.name);
    copy.items[namesake ? (size_t)(namesake - settings.items) : copy.count++] = setting;
    return copy;
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const Setting *)left)->name, ((const Setting *)right)->name);
}

char *settings_json(Arena *arena, Settings settings) {
    Settings sorted = copy_with_room(arena, settings);
    qsort(sorted.items, sorted.count, sizeof *sorted.items, by_name);
    Text json = {};
    text_add(&json, "{");
    for (const Setting *setting = sorted.items; setting < sorted.items + sorted.count; setting++) {
        if (text_equal(setting->name, LOCAL_SIZE))
            continue;
        text_add(&json, "%s", json.length > 1 ? "," : "");
        text_add_json(&json, setting->name);
        text_add(&json, ":");
        if (setting->is_boolean || !isnan(setting->number))
            text_add(&json, "%s", setting->text);
        else
            text_add_json(&json, setting->text);
    }
    text_add(&json, "}");
    return text_finish(&json, arena);
}
