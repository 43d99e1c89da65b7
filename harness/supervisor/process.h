/* The supervisor's end of one worker process. The supervisor itself never loads a driver. */
#pragma once

#include <sys/types.h>

#include "protocol/protocol.h"

typedef struct {
    double launch_s; /* one launch, or one run of a benchmark's steps */
    double build_s;  /* one build; also starting, and the harness's own kernels */
} Deadlines;

typedef struct Process {
    pid_t pid; /* 0 where there is none */
    int socket, log;
    const Beacon *beacon;
    Text pending;
    bool is_busy;
    Deadlines deadlines;
    unsigned serial_seen;
    double serial_seen_s;
} Process;

/* Whether workers write to this process's standard error. Otherwise what a driver or a kernel's printf says
 * is kept only to explain a crash. */
void process_show_output(bool show);

/* `driver_file` is "" for all drivers, or the one library that the loader is to see. A parked process is used
 * first, if it has the same drivers. One that `only_builds` is not set up for timing. */
Process process_start(const char *driver_file, bool only_builds);
/* Keeps an idle process that sees all drivers and has opened no device, since loading them is slow. */
void process_park(Process *process);
/* Kills it; it is reaped by process_reap, or at exit. Does nothing to {}, which it leaves. */
void process_stop(Process *process);
/* The same for one that never launched a kernel, and so need not be waited for at exit: a GPU's driver takes
 * about 70 ms to free each context, one after another. */
void process_dismiss(Process *process);
/* Waits until all that were stopped are gone. */
void process_reap(void);

void process_send(Process *process, const Request *request, Deadlines deadlines);

/* Waits for the first of the busy processes to answer, and returns its position. One that dies or overstays a
 * deadline is stopped, and its reply says `crashed` or `timeout`. After SIGINT, SIGTERM or SIGHUP this exits.
 */
size_t process_await(Process *const *processes, size_t count, Arena *arena, Reply *reply);
/* Sends, and waits for that one. */
Reply process_ask(Process *process, Arena *arena, const Request *request, Deadlines deadlines);
