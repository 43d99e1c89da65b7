/* A sampled answer and a vote rest on comparing configurations with each other, and what they are compared by
 * lives in a worker. When that is overruled or lost, they must meet again. */
#include "campaign/contest.h"

enum { MOST_PASSES = 4 };

/* Returns whether earlier entries must be checked again. */
static bool measure_again(Contest *contest, Entry *entry) {
    Arena arena = {0};
    Job job = entry_job(contest, &arena, entry);
    bool revokes = entry_measure(contest, entry, &job);
    arena_free(&arena);
    return revokes;
}

void recheck_all(Contest *contest) {
    bool is_revoked = true;
    for (int pass = 0; is_revoked && pass < MOST_PASSES; pass++) {
        is_revoked = false;
        for (size_t i = 0; i < contest->entry_count; i++)
            is_revoked |= entry_has_time(contest->entries[i]) && measure_again(contest, contest->entries[i]);
    }
}

static bool is_checked_by(const Entry *entry, const char *check) {
    return entry_has_time(entry) && entry->record.checked && text_starts_with(entry->record.checked, check);
}

/* One entry speaks for all that passed by its worker's answer. */
static void compare_sampled(Contest *contest) {
    int64_t current = crew_worker_number(contest->crew), last = 0;
    for (size_t i = 0; i < contest->entry_count; i++) {
        Entry *entry = contest->entries[i];
        if (!is_checked_by(entry, "sampled") || entry->worker == current || (last && entry->worker == last))
            continue;
        last = entry->worker;
        if (measure_again(contest, entry) || !entry_has_time(entry)) {
            recheck_all(contest);
            return;
        }
    }
}

/* Each worker names an output after the first like it that it saw, so one output may have several names. */
static void unite_votes(Contest *contest) {
    int64_t current = crew_worker_number(contest->crew);
    for (size_t i = 0; i < contest->entry_count; i++) {
        Entry *speaker = contest->entries[i];
        const char *old_vote = speaker->record.checked;
        if (!is_checked_by(speaker, "vote:") || speaker->worker == current)
            continue;
        measure_again(contest, speaker);
        store_begin(contest->campaign->store);
        for (size_t j = 0; j < contest->entry_count && entry_has_time(speaker); j++) {
            Entry *entry = contest->entries[j];
            if (text_equal(entry->record.checked, old_vote)) {
                entry->record.checked = speaker->record.checked;
                entry->worker = current;
                entry_store(contest, entry);
            }
        }
        store_commit(contest->campaign->store);
    }
}

void recheck_across_workers(Contest *contest) {
    compare_sampled(contest);
    unite_votes(contest);
}
