/* Decides which configuration of a problem wins, and which are tied with it. A trial's figure is its median
 * time, or else a rate that another tool published. A failed trial has neither. No I/O, no allocation. */
#pragma once

#include "model/records.h"

/* Whether `trial` has a figure, and a better one than `other`, which may be nullptr. Any time beats a
 * published rate. Equal figures are ordered by configuration, so the order of the rows never matters. */
bool winner_beats(const TrialRecord *trial, const TrialRecord *other);

/* Whether `trial` is not measurably slower than `winner`: both have a time, and their 95% intervals overlap.
 * Where either interval is missing, that is unknown, and so it is no tie. */
bool winner_ties(const TrialRecord *trial, const TrialRecord *winner);

/* Sets `is_best` and `is_tie` of each of `trials`. Returns the winner, or nullptr where none has a figure. */
TrialRecord *winner_mark(TrialRecord *const *trials, size_t count);
