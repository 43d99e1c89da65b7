/* Prints the summary of a run: each device's winners, each suite's answer, and the configurations that
 * failed. */
#pragma once

#include <stdio.h>

#include "store/read.h"

typedef enum : uint8_t {
    OVERVIEW_FEATURED, /* each benchmark's winner at its featured sizes */
    OVERVIEW_SIZES,    /* the winner at every size */
    OVERVIEW_CONFIGS,  /* every configuration */
} OverviewDetail;

void overview_print(FILE *out, Store *store, const RunRecord *run, OverviewDetail detail);
