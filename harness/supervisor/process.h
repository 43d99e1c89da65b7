/* Starts, talks to and stops one worker process. The supervisor itself never loads a driver. */
#pragma once

#include <sys/types.h>

#include "protocol/protocol.h"

typedef struct {
    double launch_s; /* one launch, or one run of a benchmark's steps */
    double build_s;  /* one build; also the worker's start, and each internal kernel */
} Deadlines;

typedef struct Process {
    pid_t pid; /* 0 if no process is running */
    int socket, log;
    const Heartbeat *heartbeat;
    Text pending;
    bool is_busy;
    Deadlines deadlines;
    unsigned serial_seen;
    double serial_seen_s;
} Process;

/* Sets whether workers write to this process's standard error. Otherwise the output of a driver, or of a
 * kernel's printf, is kept only to explain a crash. */
void process_show_output(bool show);

/* Starts a worker. `driver_file` is the one library that its loader will see, or "" for all drivers; in that
 * case a parked process is reused. A worker that `only_builds` is not set up for timing. */
[[nodiscard]] Process process_start(const char *driver_file, bool only_builds);
/* Keeps an idle worker for the next process_start, since loading the drivers is slow. It must see all drivers
 * and have opened no device. */
void process_park(Process *process);
/* Kills the worker and sets `*process` to {}; does nothing if it is {} already. The worker is reaped by
 * process_reap, or at exit. */
void process_stop(Process *process);
/* Like process_stop, but clsweep does not wait for this worker at exit. Use it for a worker that never
 * launched a kernel: a GPU driver takes about 70 ms to free each context, one after another. */
void process_dismiss(Process *process);
/* Waits until all stopped workers have ended. */
void process_reap(void);

void process_send(Process *process, const Request *request, Deadlines deadlines);

/* Waits until one of the busy workers replies, and returns its index. A worker that dies or misses a deadline
 * is stopped, and its reply says `crashed` or `timeout`. After SIGINT, SIGTERM or SIGHUP, this function exits
 * the program. */
size_t process_await(Process *const *processes, size_t count, Arena *arena, Reply *reply);
/* Sends a request and waits for its reply. */
[[nodiscard]] Reply process_ask(Process *process, Arena *arena, const Request *request, Deadlines deadlines);
