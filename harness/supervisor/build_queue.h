/* The builds that are waiting for one batch of jobs, and the choice of which worker does which. */
#pragma once

#include "supervisor/bundler.h"

typedef enum : uint8_t { TASK_WAITING, TASK_RUNNING, TASK_DONE } BuildTaskState;

typedef struct BuildTask {
    Request request;
    uint64_t program; /* the hash of the program, or of its bundle */
    BuildTaskState state;
    const struct BuildTask *first; /* the first task for the same program */
    bool is_for_measurer;          /* it only loads a program that another worker built */
} BuildTask;

/* Starts as {.device = ...}. */
typedef struct {
    const Device *device;
    Bundler bundler;
    BuildTask *tasks;
    size_t count;
    uint64_t *known; /* hashes of the programs and launch shapes queued so far */
    size_t known_count;
    Arena arena;
} BuildQueue;

/* Replaces the tasks with those for `jobs`. No task may be running. Returns how many of the new tasks compile
 * something. */
size_t build_queue_fill(BuildQueue *queue, const Job *jobs, size_t count, size_t workers);
void build_queue_free(BuildQueue *queue);

/* Marks the best waiting task for a worker as running, and returns it. Returns nullptr if there is none. */
BuildTask *build_queue_take(BuildQueue *queue, uint64_t last_program, bool is_measurer);
/* Marks the task as done. If it crashed or damaged its worker, the remaining tasks only build and do not
 * launch, since they might do the same. */
void build_queue_finish(BuildQueue *queue, BuildTask *task, bool has_lost_worker);

/* Says that the measuring worker needs the program now. Drops the program's task if that is still waiting.
 * Returns TASK_RUNNING if the caller should wait for a builder to finish it. */
BuildTaskState build_queue_claim(BuildQueue *queue, uint64_t program);
/* Drops the waiting tasks. */
void build_queue_cancel(BuildQueue *queue);
