/* Devices side by side: the rows that a comparison figure and a table share. */
#pragma once

#include "report/choice/selection.h"

/* One benchmark in one unit. Rates may be at different sizes; times never are. */
typedef struct {
    const Topic *topic;
    const Entry *first;    /* gives the unit */
    const Entry **entries; /* by subject; nullptr where it did not measure this */
    bool has_one_size;
} Line;

typedef struct {
    Line *lines;
    size_t count;
} Lineup;

Lineup lineup_of(const Selection *selection);

/* How many times as fast `entry` is as `baseline`, with the widest interval that theirs allow. */
Rate lineup_ratio(const Entry *entry, const Entry *baseline);

/* `rate` in us, ms or s where it is a time in ns and `typical` is that long. */
Rate lineup_in_handy_unit(Rate rate, double typical);

/* Only the digits that the interval supports. The margin, rounded up, covers the interval; it is nullptr
 * without one. */
typedef struct {
    const char *value, *margin;
} Digits;

Digits lineup_digits(Arena *arena, Rate rate);
/* Three significant digits at most, and fewer where the interval supports fewer. */
const char *lineup_brief(Arena *arena, Rate rate);

/* An entry's size, for a line whose sizes differ. */
const char *lineup_size(const Entry *entry);
