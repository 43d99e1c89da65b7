#include "stats/winner.h"

#include <string.h>

bool winner_beats(const TrialRecord *trial, const TrialRecord *other) {
    bool has_time = trial->median_ns > 0;
    if (!has_time && !(trial->published_rate > 0))
        return false;
    if (!other || has_time != (other->median_ns > 0))
        return !other || has_time;
    double lead =
        has_time ? other->median_ns - trial->median_ns : trial->published_rate - other->published_rate;
    if (lead != 0)
        return !(lead < 0);
    int order = strcmp(trial->config, other->config);
    return (order ? order : strcmp(trial->local_size, other->local_size)) < 0;
}

bool winner_ties(const TrialRecord *trial, const TrialRecord *winner) {
    return trial->median_ns > 0 && winner->median_ns > 0 && trial->ci_low_ns <= winner->ci_high_ns;
}

TrialRecord *winner_mark(TrialRecord *const *trials, size_t count) {
    TrialRecord *winner = nullptr;
    for (size_t i = 0; i < count; i++)
        if (winner_beats(trials[i], winner))
            winner = trials[i];
    for (size_t i = 0; i < count; i++) {
        TrialRecord *trial = trials[i];
        trial->is_best = trial == winner;
        trial->is_tie = winner && trial != winner && winner_ties(trial, winner);
    }
    return winner;
}
