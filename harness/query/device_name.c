#include "query/device_name.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static void remove_all(char *text, const char *piece) {
    for (char *at; (at = strstr(text, piece));)
        memmove(at, at + strlen(piece), strlen(at + strlen(piece)) + 1);
}

/* PoCL puts its driver and the microarchitecture before the model. */
static char *after_pocl_prefix(char *name) {
    if (!text_starts_with(name, "pthread-") && !text_starts_with(name, "cpu-") &&
        !text_starts_with(name, "basic-"))
        return name;
    char *start = strchr(name, '-') + 1, *blank = strchr(start, ' ');
    for (char *at = start; blank && at < blank; at++)
        if (*at == '-')
            start = at + 1;
    return start;
}

char *device_name_model(Arena *arena, const char *name) {
    static const char *const trademarks[] = {"(R)", "(TM)", "(tm)"};
    char *model = after_pocl_prefix(arena_text(arena, name));
    for (size_t i = 0; i < COUNT_OF(trademarks); i++)
        remove_all(model, trademarks[i]);
    return model;
}

static bool is_listed(const char *word, const char *const *list) {
    while (*list && !text_equal(*list, word))
        list++;
    return *list != nullptr;
}

char *device_name_short(Arena *arena, const char *name) {
    static const char *const suffixes[] = {" @ ", " with Radeon", " w/ ", " (LLVM", " (radeonsi"};
    static const char *const fillers[] = {"GeForce", "CPU", "Processor", nullptr};
    static const char *const vendors[] = {"NVIDIA", "Intel", "AMD", "QUALCOMM", nullptr};
    char *model = device_name_model(arena, name);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *suffix = strstr(model, suffixes[i]);
        if (suffix)
            *suffix = '\0';
    }
    bool has_number =
        strpbrk(model, "0123456789") != nullptr; /* A model number makes the vendor unnecessary. */
    Strings words = text_split(arena, model, " \n\t");
    Text kept = {};
    for (const char **word = words.items; word < words.items + words.count; word++)
        if (!strstr(*word, "-Core") && !is_listed(*word, fillers) &&
            !(has_number && is_listed(*word, vendors)))
            text_add(&kept, "%s%s", kept.length ? " " : "", *word);
    char *short_name = text_finish(&kept, arena);
    return strlen(short_name) > 2 && isalpha((unsigned char)*short_name) ? short_name
                                                                         : arena_text(arena, name);
}
