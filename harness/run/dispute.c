#include "run/dispute.h"

#include <stdlib.h>
#include <string.h>

#include "run/candidate.h"

static constexpr size_t MOST_LISTED_CONFIGS = 4;
static constexpr size_t MOST_LISTED_VALUES = 8;

static bool is_member(const Candidate *candidate, size_t group) {
    return candidate->group == group && (group || candidate->record.status == STATUS_DISPUTED);
}

static const char *axis_value(const Candidate *candidate, size_t axis) {
    return candidate->config.items[axis].text;
}

/* Returns an axis whose value alone determines a candidate's group, or the number of axes if none does. */
static size_t find_separating_axis(const Sweep *sweep) {
    for (size_t axis = 0; axis < sweep->definition->axis_count; axis++) {
        bool separates = true;
        for (size_t i = 0; i < sweep->candidate_count && separates; i++) {
            const Candidate *candidate = sweep->candidates[i];
            for (size_t j = 0; j < i && separates && candidate->group; j++)
                separates = !sweep->candidates[j]->group || sweep->candidates[j]->group == candidate->group ||
                            !text_equal(axis_value(sweep->candidates[j], axis), axis_value(candidate, axis));
        }
        if (separates && sweep->definition->axes[axis].count > 1)
            return axis;
    }
    return sweep->definition->axis_count;
}

/* Writes a configuration as --trust takes it: the separating axis alone if there is one, else every axis that
 * has more than one value. */
static const char *config_text(Sweep *sweep, Settings config, size_t separating_axis) {
    Text text = {};
    for (size_t axis = 0; axis < config.count; axis++)
        if (separating_axis == config.count ? sweep->definition->axes[axis].count > 1
                                            : axis == separating_axis)
            text_add(&text, "%s%s=%s", text.length ? "," : "", config.items[axis].name,
                     config.items[axis].text);
    return text_finish(&text, &sweep->arena);
}

/* Appends the first few members of the group to `list`, and returns how many it has in all. Group 0 holds the
 * candidates that match no other group. */
static size_t list_members(Sweep *sweep, size_t group, size_t separating_axis, Text *list) {
    bool is_by_axis = separating_axis < sweep->definition->axis_count;
    Strings listed = {};
    size_t count = 0, most = is_by_axis ? MOST_LISTED_VALUES : MOST_LISTED_CONFIGS;
    for (size_t i = 0; i < sweep->candidate_count; i++) {
        const Candidate *candidate = sweep->candidates[i];
        if (!is_member(candidate, group))
            continue;
        count++;
        const char *name = config_text(sweep, candidate->config, separating_axis);
        if (listed.count > most || text_is_among(listed, name))
            continue;
        text_add(list, "%s%s",
                 !listed.count ? ""
                 : is_by_axis  ? ","
                               : "; ",
                 listed.count == most         ? "..."
                 : listed.count && is_by_axis ? axis_value(candidate, separating_axis)
                                              : name);
        *ARENA_PUSH(&sweep->arena, listed.items, listed.count) = name;
    }
    return count;
}

static void describe_group(Text *text, Sweep *sweep, size_t group, size_t separating_axis) {
    const Agreement *agreement = &sweep->agreement;
    Text list = {};
    size_t count = list_members(sweep, group, separating_axis, &list);
    const char *members = text_finish(&list, &sweep->arena),
               *empty_output =
                   group ? protocol_empty_output_text(agreement->empty_outputs[group - 1]) : nullptr;
    if (!count)
        return;
    if (group)
        text_add(text, "group %zu", group);
    text_add(text, "%s: %s (%zu configuration%s%s%s)\n", group ? "" : "in no group", members, count,
             count == 1 ? "" : "s", empty_output ? ", which " : "", empty_output ? empty_output : "");
    if (group && agreement->differences[group - 1])
        text_add(text, "group %zu against group %zu, %s\n", group, agreement->rivals[group - 1] + 1,
                 agreement->differences[group - 1]);
}

/* Returns the first array that a difference names, such as "y" in "at y[0]: ...". */
static const char *first_array_named(Arena *arena, const char *difference) {
    const char *end = strchr(difference, '['), *start = end;
    if (!end)
        return "ARRAY";
    while (start > difference && start[-1] != ' ')
        start--;
    return arena_bytes(arena, start, (size_t)(end - start));
}

static const char *describe_dispute(Sweep *sweep) {
    const Agreement *agreement = &sweep->agreement;
    size_t separating_axis = find_separating_axis(sweep),
           groups = agreement->has_trusted ? 2 : agreement->peer_count, example = 0;
    bool is_explained = false;
    Text text = {};
    text_add(&text, agreement->has_trusted
                        ? "Outputs that are all trusted differ, so none wins.\n"
                        : "The outputs differ, and nothing says which is right, so none wins.\n");
    for (size_t group = 1; group <= groups && groups > 1; group++) {
        describe_group(&text, sweep, group, separating_axis);
        is_explained |= agreement->differences[group - 1] != nullptr;
    }
    if (groups > 1)
        describe_group(&text, sweep, 0, separating_axis);
    if (!is_explained)
        text_add(&text, "%s\n", agreement->dispute);
    while (example + 1 < agreement->peer_count && agreement->empty_outputs[example])
        example++;
    const char *config =
        agreement->peer_count ? config_text(sweep, agreement->peers[example], separating_axis) : "";
    text_add(&text, "To settle it, ");
    if (*config)
        text_add(&text, "name a configuration that you know is right, as in --trust %s, or ", config);
    text_add(&text, "state the answer with --expect %s=FILE.npy or --reference KERNEL.",
             first_array_named(&sweep->arena, agreement->dispute));
    return text_finish(&text, &sweep->arena);
}

static int in_measured_order(const void *left, const void *right) {
    int64_t a = (*(Candidate *const *)left)->record.id, b = (*(Candidate *const *)right)->record.id;
    return (a > b) - (a < b);
}

void dispute_mark_candidates(Sweep *sweep) {
    if (!sweep->candidate_count)
        return;
    qsort(sweep->candidates, sweep->candidate_count, sizeof(Candidate *), in_measured_order);
    const char *message = describe_dispute(sweep);
    sweep->problem.outputs = nullptr;
    for (size_t i = 0; i < sweep->candidate_count; i++) {
        Candidate *candidate = sweep->candidates[i];
        if (!candidate_has_time(candidate) && candidate->record.status != STATUS_DISPUTED &&
            !candidate->group)
            continue;
        candidate_reset(sweep, candidate, STATUS_DISPUTED, message);
        candidate_store(sweep, candidate);
    }
}
