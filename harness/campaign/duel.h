/* Two versions of a suite in one run. Each is swept; then both winners are timed on both sides, since
 * a sweep picks among near equals by chance. The sides take turns, benchmark by benchmark, in fresh workers,
 * so that whatever disturbs the machine falls on both. */
#pragma once

#include "campaign/campaign.h"
#include "campaign/rounds.h"
#include "store/merge.h"

typedef struct {
    RunRecord *run;
    const char *suites[2]; /* as the run names them: NAME@A and NAME@B */
    Campaign campaign;
    Target versions[2];
    Rounds rounds;
    size_t rounds_done;
} Duel;

/* Sweeps `versions`, which stand in for the campaign's targets. */
Duel *duel_begin(Campaign campaign, const Target versions[2], Arena *arena);
/* Measures `count` more rounds of the problems with these record ids; with none, of all. */
void duel_add_rounds(Duel *duel, size_t count, Ids problems);
void duel_end(Duel *duel);
