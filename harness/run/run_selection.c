#include "run/run_selection.h"

#include "base/json.h"

/* A member is either a list of strings or one string. */
static const struct {
    const char *key;
    size_t offset;
    RunSelectionMember flag;
    bool is_list;
} member_table[] = {
    {"targets", offsetof(RunSelection, targets), RUN_SELECTION_TARGETS, true},
    {"set", offsetof(RunSelection, sets), RUN_SELECTION_SETS, true},
    {"options", offsetof(RunSelection, options), RUN_SELECTION_OPTIONS, true},
    {"command", offsetof(RunSelection, command), RUN_SELECTION_COMMAND, false},
    {"kind", offsetof(RunSelection, kind), RUN_SELECTION_KIND, false},
    {"shard", offsetof(RunSelection, shard), RUN_SELECTION_SHARD, false},
    {"device", offsetof(RunSelection, device), RUN_SELECTION_DEVICE, false},
    {"effort", offsetof(RunSelection, effort), RUN_SELECTION_EFFORT, false},
};

char *run_selection_json(Arena *arena, const RunSelection *selection, unsigned members) {
    Json *object = json_new_object(arena);
    for (size_t i = 0; i < COUNT_OF(member_table); i++) {
        if (!(members & member_table[i].flag))
            continue;
        const void *field = (const char *)selection + member_table[i].offset;
        if (member_table[i].is_list)
            json_add_strings(object, member_table[i].key, *(const Strings *)field);
        else
            json_add_text(object, member_table[i].key, *(const char *const *)field);
    }
    return json_compact(arena, object);
}

RunSelection run_selection_of(Arena *arena, const RunRecord *run) {
    const Json *object = json_parse(arena, run->selection);
    RunSelection selection = {};
    for (size_t i = 0; i < COUNT_OF(member_table); i++) {
        void *field = (char *)&selection + member_table[i].offset;
        if (member_table[i].is_list)
            *(Strings *)field = json_strings(arena, json_member(object, member_table[i].key));
        else
            *(const char **)field = json_text(object, member_table[i].key);
    }
    return selection;
}
