/* The limits that each level of --effort puts on a sweep. docs/method.md lists them for users. */
#pragma once

#include "suite/suite.h"

typedef struct {
    size_t small_space, most_evaluations; /* as in SearchRule */
    double search_s;                      /* of a search that is not exhaustive */
    size_t most_samples;                  /* of one configuration in the search */
    size_t most_leaders, most_rounds;     /* of the confirmation */
    double confirm_s;
} EffortLimits;

const EffortLimits *effort_limits(Effort effort);
