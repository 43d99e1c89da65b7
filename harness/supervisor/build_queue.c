#include "supervisor/build_queue.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "worker/disk_cache.h"
#include "worker/launch.h"

static constexpr int MOST_COMPUTED_NUMBERS = 1 << 20;

/* Remembers `key`, and returns whether it is new. */
static bool remember_new(BuildQueue *queue, uint64_t key) {
    for (size_t i = queue->known_count; i-- > 0;)
        if (queue->known[i] == key)
            return false;
    *ARENA_PUSH(&queue->arena, queue->known, queue->known_count) = key;
    return true;
}

/* Priming is a short launch that makes PoCL compile for a launch size. Each worker that primes makes its own
 * inputs, so it is not worth doing if those are slow to make or large. */
static bool is_worth_priming(const BuildQueue *queue, const Plan *plan, size_t workers) {
    for (const Arg *arg = plan->args; arg < plan->args + plan->arg_count; arg++)
        if (arg->initial.kind == DATA_FUNCTION && arg_numbers(arg) > MOST_COMPUTED_NUMBERS)
            return false;
    return device_is_pocl(queue->device) &&
           plan_footprint_bytes(plan) * 2 * workers <= (uint64_t)queue->device->usable_bytes;
}

static bool is_worth_building(const BuildQueue *queue, const Routine *routine) {
    Arena arena = {};
    const char *path = disk_cache_program_path(&arena, queue->device, routine);
    bool is_worth = *routine->text && (device_is_pocl(queue->device) || (path && access(path, R_OK) != 0));
    arena_free(&arena);
    return is_worth;
}

static BuildTask *add_task(BuildQueue *queue, const Job *job, Bundle bundle, RequestKind kind) {
    BuildTask *task = &queue->tasks[queue->count++];
    const Routine *routine = kind == REQUEST_BUILD_REFERENCE ? &job->plan->reference : &job->plan->routine;
    uint64_t program = bundle.count ? bundle_hash(bundle) : routine->program_hash;
    *task = (BuildTask){job->request, program, TASK_WAITING, queue->tasks, false};
    task->request.bundle = bundle;
    task->request.kind = kind;
    task->request.device = queue->device;
    task->request.sampling.leader_ns = NAN;
    while (task->first->program != task->program)
        task->first++;
    return task;
}

/* Only the measuring worker finds out whether it needs the reference kernel. So on PoCL, where building takes
 * cores from the run, the reference is not built ahead. */
static void add_reference(BuildQueue *queue, const Job *job) {
    const Routine *reference = &job->plan->reference;
    if (!job->plan->skip && reference->step_count && !device_is_pocl(queue->device) &&
        reference->program_hash != job->plan->routine.program_hash && is_worth_building(queue, reference) &&
        remember_new(queue, reference->program_hash))
        add_task(queue, job, (Bundle){}, REQUEST_BUILD_REFERENCE);
}

size_t build_queue_fill(BuildQueue *queue, const Job *jobs, size_t count, size_t workers) {
    queue->tasks = memory_resize(queue->tasks, 2 * count, sizeof(BuildTask));
    queue->count = 0;
    size_t loads = 0;
    for (size_t i = 0; i < count; i++) {
        const Job *job = &jobs[i];
        const Routine *routine = &job->plan->routine;
        add_reference(queue, job);
        if (job->plan->skip || !is_worth_building(queue, routine))
            continue;
        Bundle bundle = bundler_for(&queue->bundler, job);
        uint64_t bundle_key = bundle_hash(bundle);
        bool is_new = remember_new(queue, routine->program_hash ^ bundle_key);
        if (is_worth_priming(queue, job->plan, workers) &&
            remember_new(queue, launch_shape_key(routine) ^ bundle_key))
            add_task(queue, job, bundle, REQUEST_PRIME);
        else if (is_new)
            add_task(queue, job, bundle, REQUEST_BUILD);
        if (is_new && device_is_pocl(queue->device)) {
            add_task(queue, job, bundle, REQUEST_BUILD)->is_for_measurer = true;
            loads++;
        }
    }
    return queue->count - loads;
}

void build_queue_free(BuildQueue *queue) {
    free(queue->tasks);
    bundler_free(&queue->bundler);
    arena_free(&queue->arena);
}

/* Returns a task's rank for a worker: 1 is the best, and 0 means that the worker must not take it. A worker
 * stays with its last program, and takes up a program that another worker built only at the end, since it
 * must load that first. */
static int rank_task(const BuildTask *task, uint64_t last_program, bool is_measurer) {
    if (task->state != TASK_WAITING || (task->is_for_measurer && !is_measurer))
        return 0;
    if (task->program == last_program)
        return 1;
    if (task->first->state == TASK_DONE)
        return task->is_for_measurer ? 2 : 4;
    return task == task->first ? 3 : 0;
}

BuildTask *build_queue_take(BuildQueue *queue, uint64_t last_program, bool is_measurer) {
    BuildTask *best = nullptr;
    int best_rank = 0;
    for (size_t i = 0; i < queue->count; i++) {
        int task_rank = rank_task(&queue->tasks[i], last_program, is_measurer);
        if (task_rank && (!best || task_rank < best_rank)) {
            best = &queue->tasks[i];
            best_rank = task_rank;
        }
    }
    if (best)
        best->state = TASK_RUNNING;
    return best;
}

void build_queue_finish(BuildQueue *queue, BuildTask *task, bool has_lost_worker) {
    task->state = TASK_DONE;
    for (size_t i = 0; i < queue->count && has_lost_worker; i++)
        if (queue->tasks[i].request.kind == REQUEST_PRIME)
            queue->tasks[i].request.kind = REQUEST_BUILD;
}

BuildTaskState build_queue_claim(BuildQueue *queue, uint64_t program) {
    for (size_t i = 0; i < queue->count; i++) {
        BuildTask *task = &queue->tasks[i];
        if (task->program == program)
            return task->state = task->state == TASK_RUNNING ? TASK_RUNNING : TASK_DONE;
    }
    return TASK_DONE;
}

void build_queue_cancel(BuildQueue *queue) {
    for (size_t i = 0; i < queue->count; i++)
        if (queue->tasks[i].state == TASK_WAITING)
            queue->tasks[i].state = TASK_DONE;
}
