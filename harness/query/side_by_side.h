/* Devices side by side: the rows that a comparison figure and a table share. */
#pragma once

#include "query/selection.h"

/* One benchmark in one unit. Rates may be at different sizes; times never are. */
typedef struct {
    const BenchmarkGroup *benchmark_group;
    const SelectedResult *first;    /* gives the unit */
    const SelectedResult **entries; /* by subject; nullptr where it did not measure this */
    bool has_one_size;
} SideBySideRow;

typedef struct {
    SideBySideRow *lines;
    size_t count;
} SideBySide;

SideBySide side_by_side_of(const Selection *selection);

/* How many times as fast `entry` is as `baseline`, with the widest interval that theirs allow. */
Rate side_by_side_ratio(const SelectedResult *entry, const SelectedResult *baseline);

/* `rate` in us, ms or s where it is a time in ns and `typical` is that long. */
Rate side_by_side_in_handy_unit(Rate rate, double typical);

/* Only the digits that the interval supports. The margin, rounded up, covers the interval; it is nullptr
 * without one. */
typedef struct {
    const char *value, *margin;
} Digits;

Digits side_by_side_digits(Arena *arena, Rate rate);
/* Three significant digits at most, and fewer where the interval supports fewer. */
const char *side_by_side_brief(Arena *arena, Rate rate);

/* An entry's size, for a line whose sizes differ. */
const char *side_by_side_size(const SelectedResult *entry);
