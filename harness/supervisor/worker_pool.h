/* The workers of one device: one that measures, and others that build programs ahead of it. */
#pragma once

#include "supervisor/job.h"
#include "supervisor/process.h"

typedef struct WorkerPool WorkerPool;

/* Starts the measuring worker. `device` must outlive the pool. `expected_programs` estimates the builds of
 * the whole run, which decides how many builders are worth starting. */
[[nodiscard]] WorkerPool *worker_pool_open(const Device *device, Deadlines deadlines,
                                           double expected_programs);
void worker_pool_close(WorkerPool *pool);

/* Builds the jobs' programs in parallel. If the device runs on the host's cores, this returns when all are
 * built, so that no build disturbs timing. Otherwise building continues in the background, and the jobs must
 * stay valid until worker_pool_cancel_builds. */
void worker_pool_build_ahead(WorkerPool *pool, const Job *jobs, size_t count);
/* Does the same for jobs that have passed their check, whose programs may so far have been built only in
 * bundles. */
void worker_pool_build_unbundled(WorkerPool *pool, const Job *jobs, size_t count);
/* Drops the builds that have not started. */
void worker_pool_cancel_builds(WorkerPool *pool);
/* Waits until no worker is building or starting. */
void worker_pool_wait_until_idle(WorkerPool *pool);

/* Returns how many programs can be built at once. */
size_t worker_pool_size(const WorkerPool *pool);

/* Sends the job's request to the measuring worker, and returns the reply. A crash, a hang or a stray write is
 * blamed on the job only if it happens in a worker that has launched nothing else. An error in the suite file
 * ends the program. */
[[nodiscard]] Reply worker_pool_serve(WorkerPool *pool, Arena *arena, const Job *job);

/* Returns a number that increases each time the measuring worker is replaced. */
int64_t worker_pool_worker_number(const WorkerPool *pool);
