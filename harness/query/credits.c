#include "query/credits.h"

static const char *credit_of(Arena *arena, const SelectedResult *selected) {
    const char *source = selected->result.run->source;
    if (selected->column->is_imported)
        return arena_format(arena, "%s, not measured here. Source: %s",
                            selected->column->is_reference ? "imported reference figures" : "imported",
                            source ? source : "not recorded");
    return selected->column->is_reference
               ? "reference figures that come with clsweep, measured on another machine"
               : nullptr;
}

Strings credits_of(Arena *arena, SelectedResults device_runs) {
    Strings credits = {}, sentences = {};
    for (size_t i = 0; i < device_runs.count; i++)
        if (credit_of(arena, device_runs.items[i]))
            strings_add_distinct(arena, &credits, credit_of(arena, device_runs.items[i]));
    for (size_t i = 0; i < credits.count; i++) {
        Strings names = {};
        for (size_t j = 0; j < device_runs.count; j++)
            if (text_equal(credits.items[i], credit_of(arena, device_runs.items[j])))
                strings_add_distinct(arena, &names, device_runs.items[j]->column->short_name);
        Text sentence = {};
        for (size_t j = 0; j < names.count; j++)
            text_add(&sentence, "%s%s", j ? "; " : "", names.items[j]);
        text_add(&sentence, ": %s%s", credits.items[i], text_ends_with(credits.items[i], ".") ? "" : ".");
        *ARENA_PUSH(arena, sentences.items, sentences.count) = text_finish(&sentence, arena);
    }
    return sentences;
}
