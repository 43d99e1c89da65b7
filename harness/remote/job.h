/* The local host's side of one run on one remote host. The local database is the authority: each job starts
 * from a copy of the runs that it needs, and what it adds is merged back. agent.h lists the messages. */
#pragma once

#include "model/device.h"
#include "remote/channel.h"
#include "store/store.h"

typedef struct {
    const char *address; /* as ssh takes it */
    Store *store;
    const char *database;    /* the store's path */
    const char *dump_folder; /* where files from --dump go, or nullptr */
    Arena *arena;

    /* remote_job_begin() sets the rest. */
    Channel *channel;
    const char *host;          /* the host's name in results */
    const char *folder;        /* the job's folder on the remote host */
    const RunRecord *finished; /* the run that the latest merge completed, or nullptr */
} RemoteJob;

/* Connects, and merges any results that an earlier, lost connection left on the remote host. From here on,
 * the first SIGTERM during a measurement stops it and still fetches its results. */
void remote_job_begin(RemoteJob *job);
/* Disconnects. Call this only if remote_job_run() is not called. */
void remote_job_end(RemoteJob *job);

/* Returns the remote host's devices that a --device value selects. */
Devices remote_job_devices(RemoteJob *job, const char *selection);

typedef struct {
    Strings files;
    Ids history;    /* complete local runs, which are sent without their samples */
    Ids unfinished; /* local runs that may be resumed, which are sent with them */
    Strings words;  /* the arguments of the remote clsweep command */
} JobInputs;

/* Sends the inputs, runs the command, merges its results and disconnects. Returns the command's exit code. */
[[nodiscard]] int remote_job_run(RemoteJob *job, const JobInputs *inputs);

/* Returns the temporary folder of the job in that process. A job that is cut short leaves it behind. */
const char *remote_job_transfer_folder(Arena *arena, const char *database, long process);
