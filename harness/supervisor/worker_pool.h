/* The workers of one device: one that measures, and others that build ahead of it. */
#pragma once

#include "supervisor/process.h"

typedef struct WorkerPool WorkerPool;

/* Keeps `device`. `expected_programs` is a guess for the whole run, by which builders are worth their start.
 */
WorkerPool *worker_pool_open(const Device *device, Deadlines deadlines, double expected_programs);
void worker_pool_close(WorkerPool *crew);

/* A configuration that is about to be measured. The request needs its suite, effort and point. */
typedef struct {
    Request request;
    const Plan *plan;
} Job;

/* Builds the jobs' programs side by side. For a device that runs on the host's cores this returns when all
 * are built, so that nothing builds during timing; for others the building goes on, and the jobs must last,
 * until worker_pool_drop_ahead. */
void worker_pool_build_ahead(WorkerPool *crew, const Job *jobs, size_t count);
/* The same for jobs that have passed, whose programs the search may have had from bundles. */
void worker_pool_build_alone(WorkerPool *crew, const Job *jobs, size_t count);
void worker_pool_drop_ahead(WorkerPool *crew);
/* Waits until no builder is at work or starting. */
void worker_pool_settle(WorkerPool *crew);

/* How many programs can be built at once. */
size_t worker_pool_parallel(const WorkerPool *crew);

/* Has the measuring worker serve the job's request. A crash, a hang or a stray write is blamed on it only if
 * it happens in a worker that has launched nothing else. A fault in the suite file ends the process. */
Reply worker_pool_serve(WorkerPool *crew, Arena *arena, const Job *job);

/* Counts up each time that the measuring worker is replaced. */
int64_t worker_pool_worker_number(const WorkerPool *crew);
