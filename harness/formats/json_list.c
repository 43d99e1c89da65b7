#include "formats/json_list.h"

#include <string.h>

JsonList json_list_begin(Text *out, Arena *arena, const Json *document) {
    const char *text = json_compact(arena, document), *ending = strrchr(text, ']');
    text_append(out, text, (size_t)(ending - text));
    return (JsonList){.out = out, .ending = ending};
}

void json_list_add(JsonList *list, const Json *record) {
    text_append(list->out, ",", list->count++ > 0);
    text_append(list->out, "\n", 1);
    json_write_compact(list->out, record);
}

void json_list_end(const JsonList *list) {
    if (list->out)
        text_add(list->out, "\n%s\n", list->ending);
}
