/* Where no answer is stated, configurations are compared with each other. Wrong variants often agree, and are
 * often the fastest, so a majority is no evidence: unless one is trusted, any difference leaves the problem
 * without a winner. */
#include "run/sweep.h"

#include <stdlib.h>

#include "model/settings.h"

static bool is_trusted(const Contest *contest, Settings config) {
    Settings trust = contest->outline->trust;
    for (size_t i = 0; i < trust.count; i++)
        if (!text_equal(settings_find(config, trust.items[i].name)->text, trust.items[i].text))
            return false;
    return true;
}

static bool is_peer(Settings peer, Settings config) {
    for (size_t i = 0; i < config.count; i++)
        if (!text_equal(peer.items[i].text, config.items[i].text))
            return false;
    return true;
}

/* Trust may name only some axes. Two configurations that it covers, and that differ, cannot both be right. */
static void note_against_trust(Contest *contest, Entry *entry, Reply *reply) {
    Agreement *agreement = &contest->agreement;
    if (reply->differs_from_peer && is_trusted(contest, entry->config))
        reply->status = STATUS_DISPUTED;
    if (reply->differs_from_peer || status_has_time(reply->status)) {
        entry->group = reply->differs_from_peer ? 2 : 1;
    } else if (is_peer(agreement->peers[0], entry->config)) {
        agreement->broken_trust =
            arena_format(&contest->arena, "the trusted configuration is %s, so nothing checks it",
                         status_name(reply->status));
    }
}

static void note_group(Contest *contest, Entry *entry, const Reply *reply) {
    Agreement *agreement = &contest->agreement;
    size_t group = reply->group;
    if (group == agreement->count && group < PROTOCOL_MOST_PEERS) {
        agreement->count++;
        agreement->peers[group] = entry->config;
        agreement->effects[group] = arena_text(&contest->arena, reply->effect);
        agreement->differences[group] =
            reply->differs_from_peer ? arena_text(&contest->arena, reply->message) : nullptr;
        agreement->rivals[group] = reply->rival;
    }
    entry->group = group < agreement->count ? group + 1 : 0;
}

void agreement_note(Contest *contest, Entry *entry, const Plan *plan, Reply *reply) {
    Agreement *agreement = &contest->agreement;
    if (plan->skip || !plan_compares_any(plan))
        return;
    if (agreement->is_trusted)
        note_against_trust(contest, entry, reply);
    else if (status_has_time(reply->status) || reply->status == STATUS_DISPUTED ||
             reply->status == STATUS_NO_OUTPUT)
        note_group(contest, entry, reply);
    if (reply->status == STATUS_DISPUTED && !agreement->dispute)
        agreement->dispute = arena_text(&contest->arena, reply->message);
}

static void doubt_unlike_layouts(Contest *contest) {
    size_t working = 0;
    for (size_t i = 0; i < contest->agreement.count; i++)
        working += !contest->agreement.effects[i];
    for (size_t i = 0; i < contest->entry_count && working > 1; i++)
        if (entry_has_time(contest->entries[i]))
            entry_add_doubt(
                contest, contest->entries[i], "not compared",
                "the configurations' arrays differ in length or in data, so not all of their outputs "
                "were compared with each other");
}

static int as_measured(const void *left, const void *right) {
    int64_t a = (*(Entry *const *)left)->record.id, b = (*(Entry *const *)right)->record.id;
    return (a > b) - (a < b);
}

void agreement_settle(Contest *contest) {
    if (!contest->agreement.dispute || !contest->entry_count) {
        doubt_unlike_layouts(contest);
        return;
    }
    qsort(contest->entries, contest->entry_count, sizeof(Entry *), as_measured);
    const char *text = dispute_text(contest);
    contest->problem.outputs = nullptr;
    for (size_t i = 0; i < contest->entry_count; i++) {
        Entry *entry = contest->entries[i];
        if (!entry_has_time(entry) && entry->record.status != STATUS_DISPUTED && !entry->group)
            continue;
        entry_fail(contest, entry, STATUS_DISPUTED, text);
        entry_store(contest, entry);
    }
}
