/* The message of a problem whose configurations disagree. */
#include "run/sweep.h"

#include <string.h>

#include "model/settings.h"

enum { MOST_LISTED = 4, MOST_VALUES = 8 };

static bool is_member(const Entry *entry, size_t group) {
    return entry->group == group && (group || entry->record.status == STATUS_DISPUTED);
}

static const char *value_of(const Entry *entry, size_t axis) {
    return entry->config.items[axis].text;
}

/* An axis whose value alone tells an entry's group; else the number of axes. */
static size_t telling_axis(const Contest *contest) {
    for (size_t axis = 0; axis < contest->outline->axis_count; axis++) {
        bool tells = true;
        for (size_t i = 0; i < contest->entry_count && tells; i++) {
            const Entry *own = contest->entries[i];
            for (size_t j = 0; j < i && tells && own->group; j++)
                tells = !contest->entries[j]->group || contest->entries[j]->group == own->group ||
                        !text_equal(value_of(contest->entries[j], axis), value_of(own, axis));
        }
        if (tells && contest->outline->axes[axis].count > 1)
            return axis;
    }
    return contest->outline->axis_count;
}

/* As --trust takes it: the telling axis, else all that have a choice. */
static const char *config_text(Contest *contest, Settings config, size_t telling) {
    Text text = {};
    for (size_t axis = 0; axis < config.count; axis++)
        if (telling == config.count ? contest->outline->axes[axis].count > 1 : axis == telling)
            text_add(&text, "%s%s=%s", text.length ? "," : "", config.items[axis].name,
                     config.items[axis].text);
    return text_finish(&text, &contest->arena);
}

/* Returns how many configurations the group has. Group 0 is those that fit none of the others. */
static size_t list_group(Contest *contest, size_t group, size_t telling, Text *list) {
    bool is_by_axis = telling < contest->outline->axis_count;
    Strings named = {};
    size_t count = 0, most = is_by_axis ? MOST_VALUES : MOST_LISTED;
    for (size_t i = 0; i < contest->entry_count; i++) {
        const Entry *entry = contest->entries[i];
        if (!is_member(entry, group))
            continue;
        count++;
        const char *name = config_text(contest, entry->config, telling);
        if (named.count > most || text_is_among(named, name))
            continue;
        text_add(list, "%s%s",
                 !named.count ? ""
                 : is_by_axis ? ","
                              : "; ",
                 named.count == most         ? "..."
                 : named.count && is_by_axis ? value_of(entry, telling)
                                             : name);
        *ARENA_PUSH(&contest->arena, named.items, named.count) = name;
    }
    return count;
}

static void add_group(Text *text, Contest *contest, size_t group, size_t telling) {
    const Agreement *agreement = &contest->agreement;
    Text list = {};
    size_t count = list_group(contest, group, telling, &list);
    const char *members = text_finish(&list, &contest->arena),
               *effect = group ? agreement->effects[group - 1] : nullptr;
    if (!count)
        return;
    if (group)
        text_add(text, "group %zu", group);
    text_add(text, "%s: %s (%zu configuration%s%s%s)\n", group ? "" : "in no group", members, count,
             count == 1 ? "" : "s", effect ? ", which " : "", effect ? effect : "");
    if (group && agreement->differences[group - 1])
        text_add(text, "group %zu against group %zu, %s\n", group, agreement->rivals[group - 1] + 1,
                 agreement->differences[group - 1]);
}

/* The first array that the difference names, for an example. */
static const char *array_in(Arena *arena, const char *difference) {
    const char *end = strchr(difference, '['), *start = end;
    while (start && start > difference && start[-1] != ' ')
        start--;
    return start ? arena_bytes(arena, start, (size_t)(end - start)) : "ARRAY";
}

const char *dispute_text(Contest *contest) {
    const Agreement *agreement = &contest->agreement;
    size_t telling = telling_axis(contest), groups = agreement->is_trusted ? 2 : agreement->count,
           example = 0;
    bool is_explained = false;
    Text text = {};
    text_add(&text, agreement->is_trusted
                        ? "Outputs that are all trusted differ, so none wins.\n"
                        : "The outputs differ, and nothing says which is right, so none wins.\n");
    for (size_t group = 1; group <= groups && groups > 1; group++) {
        add_group(&text, contest, group, telling);
        is_explained |= agreement->differences[group - 1] != nullptr;
    }
    if (groups > 1)
        add_group(&text, contest, 0, telling);
    if (!is_explained)
        text_add(&text, "%s\n", agreement->dispute);
    while (example + 1 < agreement->count && agreement->effects[example])
        example++;
    const char *config = agreement->count ? config_text(contest, agreement->peers[example], telling) : "";
    text_add(&text, "To settle it, ");
    if (*config)
        text_add(&text, "name a configuration that you know is right, as in --trust %s, or ", config);
    text_add(&text, "state the answer with --expect %s=FILE.npy or --reference KERNEL.",
             array_in(&contest->arena, agreement->dispute));
    return text_finish(&text, &contest->arena);
}
