/* A problem's configurations, by the axes along which they differ. */
#pragma once

#include "query/selection.h"

typedef struct {
    const char *name;
    Strings values; /* in ascending order */
    size_t *places; /* by trial: its place among them */
} TuningAxis;

typedef struct {
    Results trials;
    TuningAxis *axes; /* those with two values or more */
    size_t axis_count;
    size_t config_count; /* whatever the local size */
} Tuning;

/* `trials` are those of one problem. */
Tuning tuning_of(Arena *arena, Results trials);

/* In any letter case. nullptr where the configurations do not differ in it. */
const TuningAxis *tuning_axis(const Tuning *tuning, const char *name);
/* The axis that says how much each work-item does, or nullptr. */
const TuningAxis *tuning_unroll_axis(const Tuning *tuning);
/* As an axis is titled. */
const char *tuning_title(const TuningAxis *axis);
/* Whether `trial` stands for a group before `held`, which may be nullptr: the winner, the faster, the more
 * telling failure. A winner's figure is measured again, so it need not be the least. */
bool tuning_prefers(const Result *trial, const Result *held);
