/* Two versions of a suite in one run. Each is swept; then their winners take turns, benchmark by benchmark,
 * in fresh workers, so that whatever disturbs the machine falls on both. */
#pragma once

#include "campaign/campaign.h"

typedef struct {
    const RunRecord *run;
    const char *suites[2]; /* as the run names them: NAME@A and NAME@B */
} Duel;

/* `versions` stand in for the campaign's targets. */
Duel duel_run(Campaign campaign, const Target versions[2], size_t round_count, Arena *arena);
