#include "supervisor/worker_pool.h"

#include <math.h>
#include <stdlib.h>

#include "base/host.h"
#include "supervisor/build_queue.h"
#include "worker/cache.h"

enum { MOST_MEMBERS = 32, MEASURER = 0 };
/* A launch is given up when it is both this long and this far behind the leader. */
static constexpr double HOPELESS_S = 5;
static constexpr double HOPELESS_RATIO = 50;
static constexpr double PRIME_S = 2;

typedef struct {
    Process process;
    Task *task;            /* that it is working on, or nullptr */
    uint64_t last_program; /* that it built */
} Member;

struct WorkerPool {
    const Device *device;
    Deadlines deadlines;
    double expected_programs;
    Member members[MOST_MEMBERS];
    size_t most_members;
    Backlog backlog;
    bool has_launched; /* the measurer has */
    int64_t worker_number;
    Reply hopeless; /* what every job would end in, once `is_hopeless` */
    Arena arena;
};

/* Whether building would disturb timing. On PoCL it does for any device, since builders launch too. */
static bool shares_cores(const WorkerPool *crew) {
    return device_runs_on_host(crew->device) || device_is_pocl(crew->device);
}

static void start(WorkerPool *crew, size_t index) {
    Member *member = &crew->members[index];
    *member = (Member){.process = process_start(crew->device->driver_file, index != MEASURER)};
    Request request = {.kind = REQUEST_OPEN, .device = crew->device, .check = index == MEASURER};
    process_send(&member->process, &request, crew->deadlines);
    if (index == MEASURER) {
        crew->has_launched = false;
        crew->worker_number++;
    }
}

WorkerPool *worker_pool_open(const Device *device, Deadlines deadlines, double expected_programs) {
    WorkerPool *crew = memory_zeroed(1, sizeof *crew);
    double by_memory =
        (double)device->memory_bytes / 0x1p30; /* each context or compiler takes some hundred MB */
    *crew = (WorkerPool){.device = device,
                         .deadlines = deadlines,
                         .expected_programs = expected_programs,
                         .backlog = {.device = device}};
    crew->most_members = (size_t)fmax(1, fmin(fmin((double)host_cores(), MOST_MEMBERS), by_memory));
    process_reap();
    start(crew, MEASURER);
    return crew;
}

void worker_pool_close(WorkerPool *crew) {
    for (size_t i = 0; i < MOST_MEMBERS; i++) {
        if (i == MEASURER || shares_cores(crew))
            process_stop(&crew->members[i].process);
        else
            process_dismiss(&crew->members[i].process);
    }
    cache_prune();
    backlog_free(&crew->backlog);
    arena_free(&crew->arena);
    free(crew);
}

size_t worker_pool_parallel(const WorkerPool *crew) {
    return crew->most_members;
}

int64_t worker_pool_worker_number(const WorkerPool *crew) {
    return crew->worker_number;
}

static void hand_out_tasks(WorkerPool *crew) {
    for (size_t i = shares_cores(crew) ? 0 : 1; i < crew->most_members; i++) {
        Member *member = &crew->members[i];
        if (!member->process.pid || member->process.is_busy)
            continue;
        if (!(member->task = backlog_take(&crew->backlog, member->last_program, i == MEASURER)))
            continue;
        member->last_program = member->task->program;
        crew->has_launched |= i == MEASURER && member->task->request.kind == REQUEST_PRIME;
        process_send(&member->process, &member->task->request,
                     (Deadlines){fmin(PRIME_S, crew->deadlines.launch_s), crew->deadlines.build_s});
    }
}

/* Waits for one member. Returns whether that was the measurer with no task, and so with the caller's request
 * or its own start. What goes wrong in a task is left for the measurer to meet again. */
static bool pump(WorkerPool *crew, Arena *arena, Reply *reply) {
    Process *processes[MOST_MEMBERS];
    for (size_t i = 0; i < crew->most_members; i++)
        processes[i] = &crew->members[i].process;
    size_t index = process_await(processes, crew->most_members, arena, reply);
    Task *task = crew->members[index].task;
    crew->members[index].task = nullptr;
    if (task)
        backlog_finish(&crew->backlog, task, reply->is_unfit);
    else if (index != MEASURER && reply->status != STATUS_OK)
        process_stop(processes[index]);
    hand_out_tasks(crew);
    return index == MEASURER && !task;
}

static bool is_any_busy(const WorkerPool *crew, bool only_tasks) {
    for (const Member *member = crew->members; member < crew->members + crew->most_members; member++)
        if (member->process.is_busy && (member->task || !only_tasks))
            return true;
    return false;
}

static void pump_aside(WorkerPool *crew) {
    Arena arena = {};
    Reply reply;
    pump(crew, &arena, &reply);
    arena_free(&arena);
}

void worker_pool_drop_ahead(WorkerPool *crew) {
    backlog_cancel(&crew->backlog);
}

void worker_pool_settle(WorkerPool *crew) {
    while (is_any_busy(crew, false))
        pump_aside(crew);
}

/* A builder must have enough to do. On a CPU it starts in the time of three builds. A GPU's driver makes and
 * ends contexts one after another, each in the time of two builds, so the best number is a square root. */
static size_t members_wanted(const WorkerPool *crew, double waiting) {
    double wanted =
        shares_cores(crew) ? waiting / 3 : 1 + floor(sqrt(fmax(waiting, crew->expected_programs) / 2) - 0.8);
    return waiting < 2 ? 1 : (size_t)fmax(1, fmin(wanted, (double)crew->most_members));
}

void worker_pool_build_ahead(WorkerPool *crew, const Job *jobs, size_t count) {
    while (is_any_busy(crew, true))
        pump_aside(crew);
    if (device_is_pocl(crew->device))
        bundler_take(&crew->backlog.bundler, jobs, count, crew->most_members);
    if (crew->hopeless.is_hopeless || crew->most_members == 1)
        return;
    size_t wanted =
        members_wanted(crew, (double)backlog_fill(&crew->backlog, jobs, count, crew->most_members));
    if (wanted == 1 && !crew->members[1].process.pid) {
        backlog_cancel(&crew->backlog);
        return;
    }
    for (size_t i = 0; i < wanted; i++)
        if (!crew->members[i].process.pid)
            start(crew, i);
    hand_out_tasks(crew);
    while (shares_cores(crew) && is_any_busy(crew, false))
        pump_aside(crew);
    if (shares_cores(crew))
        backlog_cancel(&crew->backlog);
}

void worker_pool_build_alone(WorkerPool *crew, const Job *jobs, size_t count) {
    if (device_is_pocl(crew->device))
        worker_pool_build_ahead(crew, jobs, count);
}

static Reply attempt(WorkerPool *crew, Arena *arena, const Job *job) {
    Member *measurer = &crew->members[MEASURER];
    Reply reply;
    if (!measurer->process.pid) {
        process_reap();
        start(crew, MEASURER);
    }
    while (measurer->process.is_busy)
        if (pump(crew, arena, &reply) && !measurer->process.pid)
            return reply;
    while (job->plan && backlog_claim(&crew->backlog, job->plan->routine.program_hash) == TASK_RUNNING)
        pump_aside(crew);
    Request request = job->request;
    Deadlines deadlines = crew->deadlines;
    request.device = crew->device;
    request.bundle = bundler_for(&crew->backlog.bundler, job);
    /* Rusticl compiles for many seconds inside a first launch, and its event does not tell when that ends. */
    if (request.sampling.leader_ns > 0 && !device_is_rusticl(crew->device))
        deadlines.launch_s =
            fmin(deadlines.launch_s, fmax(HOPELESS_S, HOPELESS_RATIO * request.sampling.leader_ns / 1e9));
    crew->has_launched = true;
    process_send(&measurer->process, &request, deadlines);
    while (!pump(crew, arena, &reply)) {
    }
    return reply;
}

Reply worker_pool_serve(WorkerPool *crew, Arena *arena, const Job *job) {
    bool needs_no_clock = !job->plan || job->plan->uses_host_clock;
    if (crew->hopeless.is_hopeless && !(crew->hopeless.status == STATUS_BAD_TIMER && needs_no_clock))
        return crew->hopeless;
    bool may_blame_others = crew->has_launched && crew->members[MEASURER].process.pid;
    Reply reply = attempt(crew, arena, job);
    /* Another member may have ended the compiler, and a kernel that a macro names has no member. */
    if (bundler_for(&crew->backlog.bundler, job).count &&
        (reply.is_unfit || reply.status == STATUS_BUILD_ERROR)) {
        bundler_dissolve(&crew->backlog.bundler, job);
        may_blame_others = true;
        if (!reply.is_unfit)
            reply = attempt(crew, arena, job);
    }
    if (reply.is_hopeless || (reply.is_unfit && may_blame_others)) {
        process_stop(&crew->members[MEASURER].process);
        reply = attempt(crew, arena, job);
    }
    if (reply.fatal == EXIT_USAGE)
        fail(EXIT_USAGE, "%s", reply.message);
    if (reply.is_hopeless)
        crew->hopeless = (Reply){
            .status = reply.status, .message = arena_text(&crew->arena, reply.message), .is_hopeless = true};
    return reply;
}
