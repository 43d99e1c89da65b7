/* The building that is waiting to be done for one batch of jobs, and who should do which. */
#pragma once

#include "supervisor/bundler.h"

typedef enum { TASK_WAITING, TASK_RUNNING, TASK_DONE } TaskState;

typedef struct Task {
    Request request;
    uint64_t program; /* or its bundle */
    TaskState state;
    const struct Task *first; /* of its program */
    bool is_for_measurer;     /* it only loads what another has built */
} Task;

/* Starts as {.device = ...}. */
typedef struct {
    const Device *device;
    Bundler bundler;
    Task *tasks;
    size_t count;
    uint64_t *known; /* programs and launch shapes that were given out before */
    size_t known_count;
    Arena arena;
} Backlog;

/* Replaces the tasks, none of which may be running. Returns how many build or compile something. */
size_t backlog_fill(Backlog *backlog, const Job *jobs, size_t count, size_t workers);
void backlog_free(Backlog *backlog);

/* The best waiting task for a worker, now running; nullptr where there is none. */
Task *backlog_take(Backlog *backlog, uint64_t last_program, bool is_measurer);
/* After a task that cost its worker, nothing more is launched ahead: the others might do the same. */
void backlog_finish(Backlog *backlog, Task *task, bool cost_its_worker);

/* The measurer needs the program now: a waiting task is dropped, and TASK_RUNNING means that it should wait.
 */
TaskState backlog_claim(Backlog *backlog, uint64_t program);
/* Drops the waiting tasks. */
void backlog_cancel(Backlog *backlog);
