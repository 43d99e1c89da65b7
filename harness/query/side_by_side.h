/* Devices side by side: the rows that a comparison figure and a table share. */
#pragma once

#include "query/selection.h"

/* One benchmark in one unit. The rates of a row may be at different sizes, but its times never are. */
typedef struct {
    const BenchmarkGroup *benchmark_group;
    const SelectedResult *first;    /* The result that gives the row its unit. */
    const SelectedResult **results; /* One for each column; nullptr where it has none. */
    bool has_one_size;
} SideBySideRow;

typedef struct {
    SideBySideRow *rows;
    size_t count;
} SideBySide;

SideBySide side_by_side_of(const Selection *selection);

/* Returns how many times as fast `selected` is as `baseline`, with the widest interval that their intervals
 * allow. */
Rate side_by_side_ratio(const SelectedResult *selected, const SelectedResult *baseline);

/* Returns the size to print beside a result, in a row whose sizes differ. */
const char *side_by_side_size(const SelectedResult *selected);
