/* Measuring some results of a finished run again, in rounds that each have a fresh worker. Samples of one
 * process share its noise, so a result's figure becomes that of its median worker, and its interval that of
 * the workers. */
#pragma once

#include "run/run.h"

typedef struct {
    Result result;        /* as the run holds it */
    TrialRecord *figures; /* one from each worker */
    size_t figure_count;
    size_t owed; /* rounds */
} Repeat;

/* Starts with its first two fields set. */
typedef struct {
    const RunSpec *spec;
    Arena *arena;
    Repeat *items;
    size_t count;
} Rounds;

/* Enters a result that has a time, or is `skipped` until a round gives it one. Unless `counts`, the figure
 * that it has is put aside as part of the search. */
Repeat *rounds_add(Rounds *rounds, Result result, bool counts);

/* One round of those that are owed one, in the order of `targets`; the run is brought up to date. False where
 * none was. */
bool rounds_measure(Rounds *rounds, Targets targets);
