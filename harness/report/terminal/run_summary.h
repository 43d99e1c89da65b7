/* Prints the summary of a run: each device's winners, each suite's answer, and the configurations that
 * failed. */
#pragma once

#include "store/store.h"
#include <stdio.h>

typedef enum : uint8_t {
    RUN_SUMMARY_FEATURED, /* each benchmark's winner at its featured sizes */
    RUN_SUMMARY_SIZES,    /* the winner at every size */
    RUN_SUMMARY_CONFIGS,  /* every configuration */
} RunSummaryDetail;

void run_summary_print(FILE *out, Store *store, const RunRecord *run, RunSummaryDetail detail);
