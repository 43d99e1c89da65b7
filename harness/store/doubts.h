/* What is doubted about stored results, and the faults of one result that take others' times away. */
#pragma once

#include "base/records.h"
#include "store/store.h"

#define DOUBT_UNCHECKED "unchecked"
#define DOUBT_ABOVE "above the roofline"

/* Each doubt about a result: a short mark as its name, and a sentence as its text. Beside those that the
 * trial stores are those that follow from its status, its metrics and its problem's strategy. */
Settings doubts_of(Store *store, Arena *arena, const Result *result);
/* The marks alone, as "unchecked, throttled"; "" where there is none. */
const char *doubts_marks(Arena *arena, Settings doubts);

/* Changes only the record. Returns whether the mark is new. */
bool doubt_add(Store *store, Arena *arena, TrialRecord *trial, const char *mark, const char *sentence);

/* Takes the time from every trial of the run whose program has raced. A problem that so loses its winner, and
 * still has a time, is unfinished again. Returns whether any program has raced. */
bool doubts_spread_races(Store *store, int64_t run);
/* Takes the time from every trial of the run whose problem has a `disputed` one. */
void doubts_spread_disputes(Store *store, int64_t run);
