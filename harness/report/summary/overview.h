/* A run as a terminal shows it: each device's winners, each suite's answer, and what failed. */
#pragma once

#include <stdio.h>

#include "store/read.h"

typedef enum {
    OVERVIEW_FEATURED, /* each benchmark at its featured sizes */
    OVERVIEW_SIZES,    /* at every size */
    OVERVIEW_CONFIGS,  /* every configuration */
} OverviewDetail;

void overview_print(FILE *out, Store *store, const RunRecord *run, OverviewDetail detail);

/* A configuration as people read it: "UNROLL=2 VEC=4 local=256". */
char *overview_config(Arena *arena, const TrialRecord *trial);
