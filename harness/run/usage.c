#include "run/usage.h"

#include <string.h>

enum { MOST_NAMED = 8 };

Usage usage_open(Arena *arena, const Outline *outline) {
    Usage usage = {outline, ARENA_NEW(arena, bool *, outline->axis_count), false};
    for (size_t i = 0; i < outline->axis_count; i++)
        usage.is_allowed[i] = ARENA_NEW(arena, bool, outline->axes[i].count);
    return usage;
}

void usage_allow(Usage *usage, const Space *space, uint64_t index) {
    size_t digits[SPACE_MOST_AXES];
    space_digits(space, index, digits);
    for (size_t i = 0; i < space->axis_count; i++)
        usage->is_allowed[i][digits[i]] = true;
}

static bool is_set(Strings sets, const char *name) {
    for (size_t i = 0; i < sets.count; i++)
        if (text_starts_with(sets.items[i], name) && sets.items[i][strlen(name)] == '=')
            return true;
    return false;
}

void usage_remark(const Usage *usage, Strings sets, const char *title) {
    for (size_t i = 0; i < usage->outline->axis_count && !usage->is_partial; i++) {
        const Axis *axis = &usage->outline->axes[i];
        Text values = {};
        for (size_t digit = 0, named = 0; digit < axis->count && named <= MOST_NAMED; digit++)
            if (!usage->is_allowed[i][digit])
                text_add(&values, "%s%s", values.length ? "," : "",
                         named++ < MOST_NAMED ? axis->values[digit].text : "...");
        if (values.length && is_set(sets, axis->name))
            note("%s: --set %s=%s is in no configuration that 'where' allows", title, axis->name,
                 text_string(&values));
        text_free(&values);
    }
}
