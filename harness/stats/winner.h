/* Which configuration of a problem wins, and which are tied with it. No I/O, no allocation. */
#pragma once

#include "model/records.h"

/* Whether `trial` has a better figure than `other`, which may be nullptr. A time comes before a published
 * rate without one, and equal figures are ordered by configuration, so the order of the rows never matters.
 */
bool winner_beats(const TrialRecord *trial, const TrialRecord *other);

/* Sets `is_best` and `is_tie` of each of `trials`, and returns the winner, or nullptr where none has a
 * figure. A trial is tied where its 95% interval overlaps the winner's. Without both intervals that is
 * unknown, and so it is no tie. */
TrialRecord *winner_mark(TrialRecord *const *trials, size_t count);
