/* The reasons to doubt a result. They go with it into every summary, table, figure and export. No I/O. */
#pragma once

#include "base/memory.h"
#include "model/records.h"

#define DOUBT_UNCHECKED "unchecked"
#define DOUBT_ABOVE "above the roofline"

/* Each doubt about a result: a short mark as its name, and a sentence as its text. Beside those that the
 * trial stores are those that follow from its status, its metrics and its problem's strategy. */
Settings doubts_of(Arena *arena, const Result *result);
/* The marks alone, as "unchecked, throttled"; "" where there is none. */
const char *doubts_marks(Arena *arena, Settings doubts);

/* Changes only the record. Returns whether the mark is new. */
bool doubt_add(Arena *arena, TrialRecord *trial, const char *mark, const char *sentence);
