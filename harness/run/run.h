/* A run measures each chosen benchmark, at each of its sizes, on each chosen device, and stores every result
 * as it arrives. */
#pragma once

#include "run/spec.h"

/* Measures in fresh workers, holding each device's lock meanwhile. The run stays unfinished until
 * run_complete(), so that the caller can add to it. If the process exits before then, the run is marked as
 * interrupted. */
RunRecord *run_measure(const RunSpec *spec, Arena *arena);
/* Replaces winners whose programs have a data race, adds the doubts that need the whole run, and marks the
 * run as complete. */
void run_complete(const RunSpec *spec, RunRecord *run);
/* Calls run_measure() and then run_complete(). */
void run_execute(const RunSpec *spec, Arena *arena);
