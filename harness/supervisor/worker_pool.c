#include "supervisor/worker_pool.h"

#include <math.h>
#include <stdlib.h>

#include "base/host.h"
#include "supervisor/build_queue.h"
#include "worker/disk_cache.h"

static constexpr int MOST_WORKERS = 32;
static constexpr int MEASURER = 0;
/* A launch is stopped early once it has taken this long, and also this many times the best time so far. */
static constexpr double SLOW_LAUNCH_S = 5;
static constexpr double SLOW_LAUNCH_RATIO = 50;
static constexpr double PRIME_S = 2;

typedef struct {
    Process process;
    BuildTask *task;       /* the build that it is doing, or nullptr */
    uint64_t last_program; /* the hash of the program that it built last */
} PoolWorker;

struct WorkerPool {
    const Device *device;
    Deadlines deadlines;
    double expected_programs;
    PoolWorker workers[MOST_WORKERS];
    size_t most_workers;
    BuildQueue queue;
    bool has_launched; /* the current measuring worker has launched a kernel */
    int64_t worker_number;
    Reply device_failure; /* if its `is_device_unusable` is set, the reply to all further jobs */
    Arena arena;
};

/* Returns whether building would disturb timing. On PoCL it does for any device, since builders also launch
 * kernels. */
static bool shares_cores(const WorkerPool *pool) {
    return device_runs_on_host(pool->device) || device_is_pocl(pool->device);
}

static void start_worker(WorkerPool *pool, size_t index) {
    PoolWorker *worker = &pool->workers[index];
    *worker = (PoolWorker){.process = process_start(pool->device->driver_file, index != MEASURER)};
    Request request = {.kind = REQUEST_OPEN, .device = pool->device, .check = index == MEASURER};
    process_send(&worker->process, &request, pool->deadlines);
    if (index == MEASURER) {
        pool->has_launched = false;
        pool->worker_number++;
    }
}

WorkerPool *worker_pool_open(const Device *device, Deadlines deadlines, double expected_programs) {
    WorkerPool *pool = memory_zeroed(1, sizeof *pool);
    /* One worker is allowed for each GiB, since each context or compiler takes some hundred MB. */
    double by_memory = (double)device->memory_bytes / 0x1p30;
    *pool = (WorkerPool){.device = device,
                         .deadlines = deadlines,
                         .expected_programs = expected_programs,
                         .queue = {.device = device}};
    pool->most_workers = (size_t)fmax(1, fmin(fmin((double)host_cores(), MOST_WORKERS), by_memory));
    process_reap();
    start_worker(pool, MEASURER);
    return pool;
}

void worker_pool_close(WorkerPool *pool) {
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        if (i == MEASURER || shares_cores(pool))
            process_stop(&pool->workers[i].process);
        else
            process_dismiss(&pool->workers[i].process);
    }
    disk_cache_prune();
    build_queue_free(&pool->queue);
    arena_free(&pool->arena);
    free(pool);
}

size_t worker_pool_size(const WorkerPool *pool) {
    return pool->most_workers;
}

int64_t worker_pool_worker_number(const WorkerPool *pool) {
    return pool->worker_number;
}

static void hand_out_tasks(WorkerPool *pool) {
    for (size_t i = shares_cores(pool) ? 0 : 1; i < pool->most_workers; i++) {
        PoolWorker *worker = &pool->workers[i];
        if (!worker->process.pid || worker->process.is_busy)
            continue;
        if (!(worker->task = build_queue_take(&pool->queue, worker->last_program, i == MEASURER)))
            continue;
        worker->last_program = worker->task->program;
        pool->has_launched |= i == MEASURER && worker->task->request.kind == REQUEST_PRIME;
        process_send(&worker->process, &worker->task->request,
                     (Deadlines){fmin(PRIME_S, pool->deadlines.launch_s), pool->deadlines.build_s});
    }
}

/* Waits for one worker's reply. Returns true if it came from the measuring worker and is not for a build
 * task, so that it answers the caller's request or the worker's start. A failed build task is not reported
 * here, since the measuring worker will meet the same failure. */
static bool wait_for_reply(WorkerPool *pool, Arena *arena, Reply *reply) {
    Process *processes[MOST_WORKERS];
    for (size_t i = 0; i < pool->most_workers; i++)
        processes[i] = &pool->workers[i].process;
    size_t index = process_await(processes, pool->most_workers, arena, reply);
    BuildTask *task = pool->workers[index].task;
    pool->workers[index].task = nullptr;
    if (task)
        build_queue_finish(&pool->queue, task, reply->needs_new_worker);
    else if (index != MEASURER && reply->status != STATUS_OK)
        process_stop(processes[index]);
    hand_out_tasks(pool);
    return index == MEASURER && !task;
}

static bool is_any_busy(const WorkerPool *pool, bool only_tasks) {
    for (const PoolWorker *worker = pool->workers; worker < pool->workers + pool->most_workers; worker++)
        if (worker->process.is_busy && (worker->task || !only_tasks))
            return true;
    return false;
}

static void wait_and_discard_reply(WorkerPool *pool) {
    Arena arena = {};
    Reply reply;
    wait_for_reply(pool, &arena, &reply);
    arena_free(&arena);
}

void worker_pool_cancel_builds(WorkerPool *pool) {
    build_queue_cancel(&pool->queue);
}

void worker_pool_wait_until_idle(WorkerPool *pool) {
    while (is_any_busy(pool, false))
        wait_and_discard_reply(pool);
}

/* Returns how many workers are worth starting for `waiting` builds. On a CPU, starting a worker takes as long
 * as three builds. A GPU driver creates and destroys contexts one after another, each in the time of two
 * builds, so the best number grows as a square root. */
static size_t workers_wanted(const WorkerPool *pool, double waiting) {
    double wanted =
        shares_cores(pool) ? waiting / 3 : 1 + floor(sqrt(fmax(waiting, pool->expected_programs) / 2) - 0.8);
    return waiting < 2 ? 1 : (size_t)fmax(1, fmin(wanted, (double)pool->most_workers));
}

void worker_pool_build_ahead(WorkerPool *pool, const Job *jobs, size_t count) {
    while (is_any_busy(pool, true))
        wait_and_discard_reply(pool);
    if (device_is_pocl(pool->device))
        bundler_add_jobs(&pool->queue.bundler, jobs, count, pool->most_workers);
    if (pool->device_failure.is_device_unusable || pool->most_workers == 1)
        return;
    size_t wanted =
        workers_wanted(pool, (double)build_queue_fill(&pool->queue, jobs, count, pool->most_workers));
    if (wanted == 1 && !pool->workers[1].process.pid) {
        build_queue_cancel(&pool->queue);
        return;
    }
    for (size_t i = 0; i < wanted; i++)
        if (!pool->workers[i].process.pid)
            start_worker(pool, i);
    hand_out_tasks(pool);
    while (shares_cores(pool) && is_any_busy(pool, false))
        wait_and_discard_reply(pool);
    if (shares_cores(pool))
        build_queue_cancel(&pool->queue);
}

void worker_pool_build_unbundled(WorkerPool *pool, const Job *jobs, size_t count) {
    if (device_is_pocl(pool->device))
        worker_pool_build_ahead(pool, jobs, count);
}

static Reply send_to_measurer(WorkerPool *pool, Arena *arena, const Job *job) {
    PoolWorker *measurer = &pool->workers[MEASURER];
    Reply reply;
    if (!measurer->process.pid) {
        process_reap();
        start_worker(pool, MEASURER);
    }
    while (measurer->process.is_busy)
        if (wait_for_reply(pool, arena, &reply) && !measurer->process.pid)
            return reply;
    while (job->plan && build_queue_claim(&pool->queue, job->plan->routine.program_hash) == TASK_RUNNING)
        wait_and_discard_reply(pool);
    Request request = job->request;
    Deadlines deadlines = pool->deadlines;
    request.device = pool->device;
    request.bundle = bundler_for(&pool->queue.bundler, job);
    /* Rusticl compiles for many seconds inside a first launch, and its event does not show when that ends. */
    if (request.sampling.leader_ns > 0 && !device_is_rusticl(pool->device))
        deadlines.launch_s = fmin(deadlines.launch_s,
                                  fmax(SLOW_LAUNCH_S, SLOW_LAUNCH_RATIO * request.sampling.leader_ns / 1e9));
    pool->has_launched = true;
    process_send(&measurer->process, &request, deadlines);
    while (!wait_for_reply(pool, arena, &reply)) {
    }
    return reply;
}

Reply worker_pool_serve(WorkerPool *pool, Arena *arena, const Job *job) {
    bool needs_no_clock = !job->plan || job->plan->uses_host_clock;
    if (pool->device_failure.is_device_unusable &&
        !(pool->device_failure.status == STATUS_BAD_TIMER && needs_no_clock))
        return pool->device_failure;
    bool may_be_earlier_damage = pool->has_launched && pool->workers[MEASURER].process.pid;
    Reply reply = send_to_measurer(pool, arena, job);
    /* The bundle may be at fault: another of its programs may have crashed the compiler, and a kernel whose
     * name comes from a macro is not found in a bundle. */
    if (bundler_for(&pool->queue.bundler, job).count &&
        (reply.needs_new_worker || reply.status == STATUS_BUILD_ERROR)) {
        bundler_dissolve(&pool->queue.bundler, job);
        may_be_earlier_damage = true;
        if (!reply.needs_new_worker)
            reply = send_to_measurer(pool, arena, job);
    }
    if (reply.is_device_unusable || (reply.needs_new_worker && may_be_earlier_damage)) {
        process_stop(&pool->workers[MEASURER].process);
        reply = send_to_measurer(pool, arena, job);
    }
    if (reply.fatal == EXIT_USAGE)
        fail(EXIT_USAGE, "%s", reply.message);
    if (reply.is_device_unusable)
        pool->device_failure = (Reply){.status = reply.status,
                                       .message = arena_text(&pool->arena, reply.message),
                                       .is_device_unusable = true};
    return reply;
}
