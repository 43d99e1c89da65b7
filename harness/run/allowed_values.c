#include "run/allowed_values.h"

#include <string.h>

static constexpr size_t MOST_LISTED_VALUES = 8;

AllowedValues allowed_values_new(Arena *arena, const BenchmarkDefinition *definition) {
    AllowedValues allowed = {definition, ARENA_NEW(arena, bool *, definition->axis_count), false};
    for (size_t i = 0; i < definition->axis_count; i++)
        allowed.is_allowed[i] = ARENA_NEW(arena, bool, definition->axes[i].count);
    return allowed;
}

void allowed_values_add(AllowedValues *allowed, const Space *space, uint64_t index) {
    size_t digits[SPACE_MOST_AXES];
    space_digits(space, index, digits);
    for (size_t i = 0; i < space->axis_count; i++)
        allowed->is_allowed[i][digits[i]] = true;
}

static bool is_named_by_set(Strings sets, const char *name) {
    for (size_t i = 0; i < sets.count; i++)
        if (text_starts_with(sets.items[i], name) && sets.items[i][strlen(name)] == '=')
            return true;
    return false;
}

void allowed_values_warn_of_unused(const AllowedValues *allowed, Strings sets, const char *title) {
    for (size_t i = 0; i < allowed->definition->axis_count && !allowed->is_partial; i++) {
        const Axis *axis = &allowed->definition->axes[i];
        Text values = {};
        for (size_t digit = 0, listed = 0; digit < axis->count && listed <= MOST_LISTED_VALUES; digit++)
            if (!allowed->is_allowed[i][digit])
                text_add(&values, "%s%s", values.length ? "," : "",
                         listed++ < MOST_LISTED_VALUES ? axis->values[digit].text : "...");
        if (values.length && is_named_by_set(sets, axis->name))
            note("%s: --set %s=%s is in no configuration that 'where' allows", title, axis->name,
                 text_string(&values));
        text_free(&values);
    }
}
