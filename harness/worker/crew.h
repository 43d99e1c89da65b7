/* The workers of one device: one that measures, and others that build ahead of it. */
#pragma once

#include "worker/process.h"

typedef struct Crew Crew;

/* Keeps `device`. `expected_programs` is a guess for the whole run, by which builders are worth their start.
 */
Crew *crew_open(const Device *device, Deadlines deadlines, double expected_programs);
void crew_close(Crew *crew);

/* A configuration that is about to be measured. The request needs its suite, effort and point. */
typedef struct {
    Request request;
    const Plan *plan;
} Job;

/* Builds the jobs' programs side by side. For a device that runs on the host's cores this returns when all
 * are built, so that nothing builds during timing; for others the building goes on, and the jobs must last,
 * until crew_drop_ahead. */
void crew_build_ahead(Crew *crew, const Job *jobs, size_t count);
/* The same for jobs that have passed, whose programs the search may have had from bundles. */
void crew_build_alone(Crew *crew, const Job *jobs, size_t count);
void crew_drop_ahead(Crew *crew);
/* Waits until no builder is at work or starting. */
void crew_settle(Crew *crew);

/* How many programs can be built at once. */
size_t crew_parallel(const Crew *crew);

/* Has the measuring worker serve the job's request. A crash, a hang or a stray write is blamed on it only if
 * it happens in a worker that has launched nothing else. A fault in the suite file ends the process. */
Reply crew_serve(Crew *crew, Arena *arena, const Job *job);

/* Counts up each time that the measuring worker is replaced. */
int64_t crew_worker_number(const Crew *crew);
