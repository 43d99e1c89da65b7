/* A problem's configurations, by the axes along which they differ. */
#pragma once

#include "report/choice/selection.h"

typedef struct {
    const char *name;
    Strings values; /* in ascending order */
} TuningAxis;

typedef struct {
    Results trials;
    Settings *settings; /* by trial, with the local size */
    TuningAxis *axes;   /* those with two values or more */
    size_t axis_count;
} Tuning;

Tuning tuning_of(Arena *arena, const Entry *entry);

/* In any letter case. NULL where the configurations do not differ in it. */
const TuningAxis *tuning_axis(const Tuning *tuning, const char *name);
/* The axis that says how much each work-item does, or NULL. */
const TuningAxis *tuning_unroll_axis(const Tuning *tuning);
/* A trial's place among the axis's values. */
size_t tuning_place(const Tuning *tuning, size_t trial, const TuningAxis *axis);
/* As an axis is titled. */
const char *tuning_title(const TuningAxis *axis);
/* Whether `trial` stands for a group before `held`, which may be NULL: the winner, the faster, the more
 * telling failure. A winner's figure is measured again, so it need not be the least. */
bool tuning_prefers(const Result *trial, const Result *held);
