#include "supervisor/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/host.h"
#include "base/interrupt.h"
#include "supervisor/worker_environment.h"

static constexpr int MOST_PROCESSES = 1024;
static constexpr int POLL_MS = 100;
static constexpr int LOG_TAIL_BYTES = 600;
static constexpr int FIRST_FREE_FD = 10;
static constexpr int STACK_MIB = 8 * sizeof(void *);
/* Each call of a suite's function has its own limit, but a phase at full effort may make very many calls. */
static constexpr double HOST_DEADLINE_S = 3600;
static constexpr double SLOW_ANSWER_S = 10;
static constexpr double COMPILE_ALLOWANCE_S = 1;

static struct Child {
    pid_t pid;
    bool is_stopped, is_dismissed;
} children[MOST_PROCESSES];
static size_t child_count;
static Process parked;
static bool shows_output;

void process_show_output(bool show) {
    shows_output = show;
}

/* Waits for a child to end, and returns its wait status. */
static int reap(size_t index) {
    int status = 0;
    while (waitpid(children[index].pid, &status, 0) < 0 && errno == EINTR) {
    }
    children[index] = children[--child_count];
    return status;
}

void process_reap(void) {
    for (size_t i = child_count; i-- > 0;)
        if (children[i].is_stopped)
            reap(i);
}

static void stop_all(void) {
    for (size_t i = 0; i < child_count; i++) {
        kill(-children[i].pid, SIGKILL);
        children[i].is_stopped = !children[i].is_dismissed;
    }
    process_reap();
    worker_environment_clean_up();
}

/* Raises the stack limit and arranges the clean-up at exit. A CPU driver puts a kernel's private arrays on
 * its threads' stacks, whose size follows that limit. */
static void prepare_once(void) {
    static bool is_prepared;
    struct rlimit stack;
    if (is_prepared)
        return;
    is_prepared = true;
    rlim_t wanted = (rlim_t)STACK_MIB << 20;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 &&
        (stack.rlim_cur < wanted || stack.rlim_cur == RLIM_INFINITY)) {
        stack.rlim_cur = stack.rlim_max < wanted ? stack.rlim_max : wanted;
        setrlimit(RLIMIT_STACK, &stack);
    }
    signal(SIGCHLD, SIG_DFL);
    interrupt_catch();
    atexit(stop_all);
}

/* Returns a copy of the descriptor that is numbered above those of a worker, and is closed on exec. */
static int copy_descriptor(int descriptor) {
    int moved = descriptor < 0 ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_FREE_FD);
    if (moved < 0)
        fail(EXIT_ENVIRONMENT, "cannot make a worker's socket and temporary files: %s", strerror(errno));
    return moved;
}

static int open_temporary_file(void) {
    FILE *file = tmpfile();
    int descriptor = copy_descriptor(file ? fileno(file) : -1);
    if (file)
        fclose(file);
    return descriptor;
}

static pid_t spawn_worker(const char *driver_file, bool only_builds, int socket, int heartbeat, int log) {
    Arena arena = {};
    ChildSpec worker = {
        .words = (const char *[]){host_executable(), "worker", nullptr},
        .environment = worker_environment_new(&arena, driver_file, only_builds),
        .redirects = {{STDIN_FILENO, CHILD_DEV_NULL},
                      {STDOUT_FILENO, shows_output ? STDERR_FILENO : log},
                      {STDERR_FILENO, STDOUT_FILENO},
                      {WORKER_SOCKET, socket},
                      {WORKER_HEARTBEAT, heartbeat}},
        .has_own_group = true, /* Ctrl-C must not look like a crash */
    };
    pid_t pid = 0;
    int error = child_count == MOST_PROCESSES ? EAGAIN : child_start(&worker, &pid);
    if (error)
        fail(EXIT_ENVIRONMENT, "cannot start %s as a worker: %s", host_executable(), strerror(error));
    arena_free(&arena);
    children[child_count++] = (struct Child){.pid = pid};
    return pid;
}

Process process_start(const char *driver_file, bool only_builds) {
    Process process = parked;
    if (parked.pid && !*driver_file) {
        parked = (Process){};
        return process;
    }
    prepare_once();
    int ends[2] = {-1, -1}, heartbeat = open_temporary_file();
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    int far_end = copy_descriptor(ends[1]);
    process = (Process){.socket = copy_descriptor(ends[0]), .log = open_temporary_file()};
    close(ends[0]);
    close(ends[1]);
    fcntl(process.log, F_SETFL, O_APPEND);
    if (write(heartbeat, &(Heartbeat){}, sizeof(Heartbeat)) != sizeof(Heartbeat) ||
        (process.heartbeat = mmap(nullptr, sizeof(Heartbeat), PROT_READ, MAP_SHARED, heartbeat, 0)) ==
            MAP_FAILED)
        fail(EXIT_ENVIRONMENT, "cannot write a temporary file: %s", strerror(errno));
    process.pid = spawn_worker(driver_file, only_builds, far_end, heartbeat, process.log);
    close(far_end);
    close(heartbeat);
    return process;
}

void process_park(Process *process) {
    process_stop(&parked);
    parked = *process;
    *process = (Process){};
}

static size_t child_index(pid_t pid) {
    size_t index = 0;
    while (children[index].pid != pid)
        index++;
    return index;
}

void process_stop(Process *process) {
    if (!process->pid)
        return;
    kill(-process->pid, SIGKILL);
    children[child_index(process->pid)].is_stopped = true;
    close(process->socket);
    close(process->log);
    munmap((void *)process->heartbeat, sizeof(Heartbeat));
    text_free(&process->pending);
    *process = (Process){};
}

void process_dismiss(Process *process) {
    if (process->pid)
        children[child_index(process->pid)].is_dismissed = true;
    process_stop(process);
}

void process_send(Process *process, const Request *request, Deadlines deadlines) {
    Wire wire = {};
    Request copy = *request;
    protocol_request(&wire, &copy);
    if (ftruncate(process->log, 0) != 0)
        note("cannot empty a worker's log: %s", strerror(errno));
    process->is_busy = true;
    process->deadlines = deadlines;
    process->serial_seen = process->heartbeat->serial;
    process->serial_seen_s = host_now_s();
    wire_send(&wire, process->socket); /* if the worker is dead, process_await finds that out */
}

static Phase phase_of(const Process *process) {
    unsigned phase = process->heartbeat->phase;
    return phase < PHASE_COUNT ? (Phase)phase : PHASE_CHECK;
}

/* Returns the end of a sentence about what the worker was doing. */
static const char *activity_of(const Process *process) {
    static const char *const activities[PHASE_COUNT] = {
        [PHASE_START] = "while starting the driver",
        [PHASE_BUILD] = "while building the program",
        [PHASE_LAUNCH_START] = "in the first launch of the kernel",
        [PHASE_FIRST_LAUNCH] = "in the first launch of the kernel",
        [PHASE_CHECK] = "while filling or checking the buffers",
        [PHASE_HOST] = "while running the suite's Lua functions",
        [PHASE_ANSWER] = "while computing the expected answer",
        [PHASE_TIME] = "while the kernel was being timed"};
    return activities[phase_of(process)];
}

static const char *log_tail(Arena *arena, const Process *process) {
    char tail[LOG_TAIL_BYTES + 1] = "";
    off_t size_bytes = lseek(process->log, 0, SEEK_END);
    if (pread(process->log, tail, LOG_TAIL_BYTES,
              size_bytes > LOG_TAIL_BYTES ? size_bytes - LOG_TAIL_BYTES : 0) <= 0)
        return "";
    for (char *at = tail; *at; at++)
        *at = (char)((unsigned char)*at < 0x80 ? *at : '?'); /* the tail may start inside a character */
    return arena_format(arena, ". Its last output:\n%s", tail);
}

/* Linux sends SIGKILL to a process that has used up the memory. At a ulimit, a driver may fail in any way. */
static const char *memory_hint(int signal_number) {
    struct rlimit space, data;
    bool is_limited = (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) ||
                      (getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur != RLIM_INFINITY);
    return signal_number == SIGKILL ? ", perhaps for lack of memory"
           : is_limited             ? ", perhaps at the limit on memory of ulimit -v or -d"
                                    : "";
}

/* Stops and reaps the worker, and returns a `crashed` reply. If `cause` is nullptr, its wait status gives the
 * cause. */
static Reply report_crash(Arena *arena, Process *process, const char *cause) {
    const char *activity = activity_of(process), *words = log_tail(arena, process);
    Phase phase = phase_of(process);
    pid_t pid = process->pid;
    process_stop(process);
    int status = reap(child_index(pid));
    if (!cause && WIFSIGNALED(status))
        cause = arena_format(arena, "was ended by signal %d (%s%s)", WTERMSIG(status),
                             strsignal(WTERMSIG(status)), memory_hint(WTERMSIG(status)));
    else if (!cause)
        cause = arena_format(arena, "exited with code %d", WEXITSTATUS(status));
    return (Reply){.status = STATUS_CRASHED,
                   .needs_new_worker = true,
                   .is_device_unusable = phase == PHASE_START,
                   .may_have_overrun =
                       phase == PHASE_LAUNCH_START || phase == PHASE_FIRST_LAUNCH || phase == PHASE_TIME,
                   .message = arena_format(arena, "the worker process %s %s%s", cause, activity, words)};
}

static bool stop_if_overdue(Arena *arena, Process *process, Reply *reply) {
    double now_s = host_now_s();
    if (process->heartbeat->serial != process->serial_seen) {
        process->serial_seen = process->heartbeat->serial;
        process->serial_seen_s = now_s;
    }
    Phase phase = phase_of(process);
    static bool has_explained;
    if (phase == PHASE_ANSWER && now_s - process->serial_seen_s > SLOW_ANSWER_S && !has_explained) {
        has_explained = true;
        note("computing the whole answer from 'expect'. It is kept for later runs; "
             "a 'reference' kernel is faster.");
    }
    bool is_launch = phase == PHASE_FIRST_LAUNCH || phase == PHASE_TIME;
    double limit_s = is_launch               ? process->deadlines.launch_s
                     : phase == PHASE_HOST   ? HOST_DEADLINE_S
                     : phase == PHASE_ANSWER ? (double)INFINITY
                                             : process->deadlines.build_s;
    if (now_s - process->serial_seen_s <= limit_s + (phase == PHASE_FIRST_LAUNCH ? COMPILE_ALLOWANCE_S : 0))
        return false;
    const char *message = arena_format(arena, "stopped after %.3g s %s%s", limit_s, activity_of(process),
                                       is_launch ? "" : "; --build-timeout allows more time");
    *reply = (Reply){.status = STATUS_TIMEOUT,
                     .needs_new_worker = true,
                     .is_device_unusable = phase == PHASE_START,
                     .message = message};
    process_stop(process);
    process_reap();
    return true;
}

static bool receive_reply(Arena *arena, Process *process, Reply *reply) {
    Wire wire;
    bool is_open = wire_receive(process->socket, &process->pending);
    if (!wire_open_frame(&wire, &process->pending, arena)) {
        if (!is_open)
            *reply = report_crash(arena, process, nullptr);
        return !is_open;
    }
    *reply = (Reply){};
    protocol_reply(&wire, reply);
    process->pending.length = 0;
    process->is_busy = false;
    if (wire.is_broken)
        *reply = report_crash(arena, process, "sent a reply that cannot be read");
    else if (reply->fatal)
        *reply = (Reply){.fatal = reply->fatal,
                         .status = STATUS_CRASHED,
                         .message = reply->message,
                         .needs_new_worker = true};
    if (reply->needs_new_worker)
        process_stop(process);
    return true;
}

size_t process_await(Process *const *processes, size_t count, Arena *arena, Reply *reply) {
    struct pollfd sockets[MOST_PROCESSES];
    for (;;) {
        interrupt_exit_if_asked();
        for (size_t i = 0; i < count; i++)
            sockets[i] =
                (struct pollfd){.fd = processes[i]->is_busy ? processes[i]->socket : -1, .events = POLLIN};
        poll(sockets, (nfds_t)count, POLL_MS);
        for (size_t i = 0; i < count; i++)
            if (sockets[i].revents ? receive_reply(arena, processes[i], reply)
                                   : processes[i]->is_busy && stop_if_overdue(arena, processes[i], reply))
                return i;
    }
}

Reply process_ask(Process *process, Arena *arena, const Request *request, Deadlines deadlines) {
    Reply reply;
    process_send(process, request, deadlines);
    process_await(&process, 1, arena, &reply);
    return reply;
}
