/* Home's side of one run on one other machine. The database at home is the authority: the far side starts
 * each time from a copy of the runs that it needs, and what it adds is merged back. */
#pragma once

#include "base/device.h"
#include "remote/channel.h"
#include "store/merge.h"
#include "store/read.h"

typedef struct {
    const char *address; /* as ssh takes it */
    Store *store;
    const char *database;    /* the store's path */
    const char *dump_folder; /* or nullptr */
    Arena *arena;

    /* Set by errand_begin. */
    Channel *channel;
    const char *host;          /* as results name it */
    const char *folder;        /* of the job, there */
    const RunRecord *finished; /* a run that the last delivery completed, or nullptr */
} Errand;

/* Connects, and merges whatever an earlier, broken link left there. From here on SIGTERM ends the errand in
 * good order. */
void errand_begin(Errand *errand);
/* For an errand that is not run. */
void errand_end(Errand *errand);

/* Those that SEL names there. */
Devices errand_devices(Errand *errand, const char *selection);

typedef struct {
    Strings files;
    Ids history, unfinished; /* runs at home; the first are complete, and go without their samples */
    Strings words;           /* of the clsweep command */
} Cargo;

/* Sends the cargo, runs the command, merges the results and hangs up. Returns the command's exit code. */
int errand_run(Errand *errand, const Cargo *cargo);

/* The folder that an errand in that process leaves behind where it is cut short. */
const char *errand_scratch(Arena *arena, const char *database, long process);
