/* The names by which all reports call a configuration, a size and a problem. They are not yet escaped. */
#pragma once

#include "base/text.h"
#include "model/records.h"
#include "query/history.h"

/* Returns a text such as "UNROLL=2 VEC=4 local=256". */
char *describe_config(Arena *arena, const TrialRecord *trial);
/* Returns a text such as "n=2^26", or "" for a problem without a size. */
char *describe_size(Arena *arena, const ProblemRecord *problem);
/* These two return a text such as "stream/triad n=2^26". */
char *describe_problem(Arena *arena, const ProblemRecord *problem);
char *describe_workload(Arena *arena, const Workload *workload);
