/* A problem's trials, arranged by the tuning parameters in which they differ. Each such parameter is an axis.
 */
#pragma once

#include "query/selection.h"

typedef struct {
    const char *name;
    Strings values;        /* In ascending order. */
    size_t *value_indices; /* For each trial, the position of its value in `values`. */
} TuningAxis;

typedef struct {
    Results trials;
    TuningAxis *axes; /* Only the axes with two or more values. */
    size_t axis_count;
    size_t config_count; /* The number of configurations, not counting local sizes. */
} Tuning;

/* `trials` are those of one problem. */
Tuning tuning_of(Arena *arena, Results trials);

/* Returns the axis with this name in any letter case, or nullptr if the trials do not differ in it. */
const TuningAxis *tuning_axis(const Tuning *tuning, const char *name);
/* Returns the axis that says how much each work-item does, or nullptr. */
const TuningAxis *tuning_unroll_axis(const Tuning *tuning);
/* Returns the title of the axis in a figure. */
const char *tuning_title(const TuningAxis *axis);
/* Returns whether `trial` represents a group of trials better than `current`, which may be nullptr. The
 * winner comes first, then the faster trial, then a failure before a skipped trial. The winner is a case of
 * its own because it was measured again, so its time need not be the lowest. */
bool tuning_prefers(const Result *trial, const Result *current);
