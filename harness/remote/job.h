/* Home's side of one run on one other machine. The database at home is the authority: the far side starts
 * each time from a copy of the runs that it needs, and what it adds is merged back. */
#pragma once

#include "model/device.h"
#include "remote/channel.h"
#include "store/merge.h"
#include "store/read.h"

typedef struct {
    const char *address; /* as ssh takes it */
    Store *store;
    const char *database;    /* the store's path */
    const char *dump_folder; /* or nullptr */
    Arena *arena;

    /* Set by remote_job_begin. */
    Channel *channel;
    const char *host;          /* as results name it */
    const char *folder;        /* of the job, there */
    const RunRecord *finished; /* a run that the last delivery completed, or nullptr */
} RemoteJob;

/* Connects, and merges whatever an earlier, broken link left there. From here on SIGTERM ends the errand in
 * good order. */
void remote_job_begin(RemoteJob *job);
/* For an errand that is not run. */
void remote_job_end(RemoteJob *job);

/* Those that SEL names there. */
Devices remote_job_devices(RemoteJob *job, const char *selection);

typedef struct {
    Strings files;
    Ids history, unfinished; /* runs at home; the first are complete, and go without their samples */
    Strings words;           /* of the clsweep command */
} JobInputs;

/* Sends the cargo, runs the command, merges the results and hangs up. Returns the command's exit code. */
int remote_job_run(RemoteJob *job, const JobInputs *cargo);

/* The folder that an errand in that process leaves behind where it is cut short. */
const char *remote_job_scratch(Arena *arena, const char *database, long process);
