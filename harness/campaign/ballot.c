#include <stdlib.h>
#include <string.h>

#include "campaign/contest.h"

static int by_vote(const void *left, const void *right) {
    return strcmp((*(Entry *const *)left)->record.checked, (*(Entry *const *)right)->record.checked);
}

/* How many voters from the first on share its first `length` characters. */
static size_t run_length(Entry **voters, size_t count, size_t length) {
    size_t same = 1;
    while (same < count && strncmp(voters[0]->record.checked, voters[same]->record.checked, length) == 0)
        same++;
    return same;
}

static void count_one_layout(Contest *contest, Entry **voters, size_t count) {
    size_t most = 0;
    const char *leading = NULL;
    for (size_t first = 0, same; first < count; first += same) {
        if ((same = run_length(voters + first, count - first, strlen(voters[first]->record.checked) + 1)) >
            most) {
            most = same;
            leading = voters[first]->record.checked;
        }
    }
    if (2 * most <= count)
        note("%s/%s: the outputs of its configurations differ, and most agree with no one of them. State the "
             "answer "
             "with 'expect' or 'verify' before you trust the winner.",
             contest->problem.suite, contest->problem.benchmark);
    for (size_t i = 0; i < count && 2 * most > count; i++) {
        if (text_equal(voters[i]->record.checked, leading))
            continue;
        entry_fail(contest, voters[i], STATUS_WRONG,
                   arena_format(&contest->arena,
                                "its output disagrees with that of %zu of the %zu configurations", most,
                                count));
        entry_store(contest, voters[i]);
    }
}

void ballot_count(Contest *contest) {
    Entry **voters = ARENA_NEW(&contest->arena, Entry *, contest->entry_count);
    size_t count = 0;
    for (size_t i = 0; i < contest->entry_count; i++) {
        const char *checked = contest->entries[i]->record.checked;
        if (checked && text_starts_with(checked, "vote:") && entry_has_time(contest->entries[i]))
            voters[count++] = contest->entries[i];
    }
    qsort(voters, count, sizeof(Entry *), by_vote);
    for (size_t first = 0, same; first < count; first += same) {
        const char *vote = voters[first]->record.checked;
        same = run_length(voters + first, count - first, (size_t)(strrchr(vote, ':') - vote));
        count_one_layout(contest, voters + first, same);
    }
}
