#include "supervisor/build_queue.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "worker/cache.h"
#include "worker/launch.h"

enum { MOST_COMPUTED_NUMBERS = 1 << 20 };

static bool learn(Backlog *backlog, uint64_t key) {
    for (size_t i = backlog->known_count; i-- > 0;)
        if (backlog->known[i] == key)
            return false;
    *ARENA_PUSH(&backlog->arena, backlog->known, backlog->known_count) = key;
    return true;
}

/* Each worker that primes makes its own inputs. */
static bool is_worth_priming(const Backlog *backlog, const Plan *plan, size_t workers) {
    for (const Arg *arg = plan->args; arg < plan->args + plan->arg_count; arg++)
        if (arg->initial.kind == DATA_FUNCTION && arg_numbers(arg) > MOST_COMPUTED_NUMBERS)
            return false;
    return device_is_pocl(backlog->device) &&
           plan_footprint_bytes(plan) * 2 * workers <= (uint64_t)backlog->device->usable_bytes;
}

static bool is_worth_building(const Backlog *backlog, const Routine *routine) {
    Arena arena = {};
    const char *path = cache_path(&arena, backlog->device, routine);
    bool is_worth = *routine->text && (device_is_pocl(backlog->device) || (path && access(path, R_OK) != 0));
    arena_free(&arena);
    return is_worth;
}

static Task *add(Backlog *backlog, const Job *job, Bundle bundle, RequestKind kind) {
    Task *task = &backlog->tasks[backlog->count++];
    const Routine *routine = kind == REQUEST_BUILD_REFERENCE ? &job->plan->reference : &job->plan->routine;
    uint64_t program = bundle.count ? bundle_hash(bundle) : routine->program_hash;
    *task = (Task){job->request, program, TASK_WAITING, backlog->tasks, false};
    task->request.bundle = bundle;
    task->request.kind = kind;
    task->request.device = backlog->device;
    task->request.sampling.leader_ns = NAN;
    while (task->first->program != task->program)
        task->first++;
    return task;
}

/* Only the measurer learns whether it needs the reference, so PoCL's cores are not spent on it ahead. */
static void add_reference(Backlog *backlog, const Job *job) {
    const Routine *reference = &job->plan->reference;
    if (!job->plan->skip && reference->step_count && !device_is_pocl(backlog->device) &&
        reference->program_hash != job->plan->routine.program_hash && is_worth_building(backlog, reference) &&
        learn(backlog, reference->program_hash))
        add(backlog, job, (Bundle){}, REQUEST_BUILD_REFERENCE);
}

size_t backlog_fill(Backlog *backlog, const Job *jobs, size_t count, size_t workers) {
    backlog->tasks = memory_resize(backlog->tasks, 2 * count, sizeof(Task));
    backlog->count = 0;
    size_t loads = 0;
    for (size_t i = 0; i < count; i++) {
        const Job *job = &jobs[i];
        const Routine *routine = &job->plan->routine;
        add_reference(backlog, job);
        if (job->plan->skip || !is_worth_building(backlog, routine))
            continue;
        Bundle bundle = bundler_for(&backlog->bundler, job);
        uint64_t within = bundle_hash(bundle);
        bool is_new = learn(backlog, routine->program_hash ^ within);
        if (is_worth_priming(backlog, job->plan, workers) &&
            learn(backlog, launch_shape_key(routine) ^ within))
            add(backlog, job, bundle, REQUEST_PRIME);
        else if (is_new)
            add(backlog, job, bundle, REQUEST_BUILD);
        if (is_new && device_is_pocl(backlog->device)) {
            add(backlog, job, bundle, REQUEST_BUILD)->is_for_measurer = true;
            loads++;
        }
    }
    return backlog->count - loads;
}

void backlog_free(Backlog *backlog) {
    free(backlog->tasks);
    bundler_free(&backlog->bundler);
    arena_free(&backlog->arena);
}

/* Lower is better, and 0 is never. A worker keeps to its program, and turns to another's only at the end,
 * since it must load that first. */
static int rank(const Task *task, uint64_t last_program, bool is_measurer) {
    if (task->state != TASK_WAITING || (task->is_for_measurer && !is_measurer))
        return 0;
    if (task->program == last_program)
        return 1;
    if (task->first->state == TASK_DONE)
        return task->is_for_measurer ? 2 : 4;
    return task == task->first ? 3 : 0;
}

Task *backlog_take(Backlog *backlog, uint64_t last_program, bool is_measurer) {
    Task *best = nullptr;
    int best_rank = 0;
    for (size_t i = 0; i < backlog->count; i++) {
        int own = rank(&backlog->tasks[i], last_program, is_measurer);
        if (own && (!best || own < best_rank)) {
            best = &backlog->tasks[i];
            best_rank = own;
        }
    }
    if (best)
        best->state = TASK_RUNNING;
    return best;
}

void backlog_finish(Backlog *backlog, Task *task, bool cost_its_worker) {
    task->state = TASK_DONE;
    for (size_t i = 0; i < backlog->count && cost_its_worker; i++)
        if (backlog->tasks[i].request.kind == REQUEST_PRIME)
            backlog->tasks[i].request.kind = REQUEST_BUILD;
}

TaskState backlog_claim(Backlog *backlog, uint64_t program) {
    for (size_t i = 0; i < backlog->count; i++) {
        Task *task = &backlog->tasks[i];
        if (task->program == program)
            return task->state = task->state == TASK_RUNNING ? TASK_RUNNING : TASK_DONE;
    }
    return TASK_DONE;
}

void backlog_cancel(Backlog *backlog) {
    for (size_t i = 0; i < backlog->count; i++)
        if (backlog->tasks[i].state == TASK_WAITING)
            backlog->tasks[i].state = TASK_DONE;
}
