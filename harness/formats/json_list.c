#include "formats/json_list.h"

#include <string.h>

JsonList json_list_begin(Text *out, Arena *arena, const Json *document) {
    const char *text = json_compact(arena, document), *ending = strrchr(text, ']');
    text_append(out, text, (size_t)(ending - text));
    return (JsonList){.out = out, .ending = ending};
}

static void start_record(JsonList *list) {
    text_append(list->out, ",", list->count++ > 0);
    text_append(list->out, "\n", 1);
}

void json_list_add(JsonList *list, const Json *record) {
    start_record(list);
    json_write_compact(list->out, record);
}

void json_list_add_joined(JsonList *list, const Text *objects, size_t count) {
    start_record(list);
    for (size_t i = 0; i < count; i++) {
        text_append(list->out, i ? "," : "{", 1);
        text_append(list->out, objects[i].bytes + 1, objects[i].length - 2);
    }
    text_append(list->out, "}", 1);
}

void json_list_end(const JsonList *list) {
    if (list->out)
        text_add(list->out, "\n%s\n", list->ending);
}
