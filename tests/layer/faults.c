/* Intercepts every call first: logs it, prints LAYER_CHATTER's line, and injects the faults of
 * LAYER_FAULT. */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layer.h"
#include "protocol/protocol.h"

static constexpr int MOST_FAULTS = 16;

typedef struct {
    const char *function, *what;
    long first, last;
} Fault;

static cl_icd_dispatch next;
static Fault faults[MOST_FAULTS];
static size_t fault_count;
static atomic_long own_counts[MOST_FAULTS], *counts = own_counts;
static bool chatters;
static char launching[128]; /* "kernel=NAME", during its enqueue */

static cl_int inject_fault(const Fault *fault, const char *function) {
    layer_log("fault %s %s", function, fault->what);
    if (!strcmp(fault->what, "crash")) {
        signal(SIGSEGV, SIG_DFL); /* LLVM's handler would return */
        raise(SIGSEGV);
    }
    if (!strcmp(fault->what, "kill"))
        raise(SIGKILL);
    while (!strcmp(fault->what, "hang"))
        pause();
    if (!strcmp(fault->what, "late"))
        clock_fail_next_command();
    return strcmp(fault->what, "error") ? (cl_int)strtol(fault->what, nullptr, 10) : CL_OUT_OF_RESOURCES;
}

/* Returns whether the worker is in the phase whose deadline is too long to catch a call that hangs. */
static bool is_unwatched(void) {
    Heartbeat heartbeat;
    return *layer_text("LAYER_LOG") &&
           pread(WORKER_HEARTBEAT, &heartbeat, sizeof heartbeat, 0) == sizeof heartbeat &&
           heartbeat.phase == PHASE_HOST;
}

/* Logs a call and injects its faults. Returns the error that the call must return, or CL_SUCCESS to let it
 * proceed. */
static cl_int intercept_call(const char *function) {
    cl_int code = CL_SUCCESS;
    layer_log("%s%s", function, is_unwatched() ? " unwatched" : "");
    if (chatters)
        dprintf(STDOUT_FILENO, "[driver] %s {\"chatter\": 1}\n", function);
    for (size_t i = 0; i < fault_count; i++) {
        if (strcmp(faults[i].function, function) != 0 && strcmp(faults[i].function, "any") != 0 &&
            strcmp(faults[i].function, launching) != 0)
            continue;
        long count = ++counts[i];
        if (count >= faults[i].first && count <= faults[i].last)
            code = inject_fault(&faults[i], function);
    }
    return code;
}

typedef void (*ContextNotice)(const char *, const void *, size_t, void *);
typedef void (*BuildNotice)(cl_program, void *);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define PARAMETERS_1(T) T p1
#define PARAMETERS_2(T, ...) T p2, PARAMETERS_1(__VA_ARGS__)
#define PARAMETERS_3(T, ...) T p3, PARAMETERS_2(__VA_ARGS__)
#define PARAMETERS_4(T, ...) T p4, PARAMETERS_3(__VA_ARGS__)
#define PARAMETERS_5(T, ...) T p5, PARAMETERS_4(__VA_ARGS__)
#define PARAMETERS_6(T, ...) T p6, PARAMETERS_5(__VA_ARGS__)
#define PARAMETERS_7(T, ...) T p7, PARAMETERS_6(__VA_ARGS__)
#define PARAMETERS_8(T, ...) T p8, PARAMETERS_7(__VA_ARGS__)
#define PARAMETERS_9(T, ...) T p9, PARAMETERS_8(__VA_ARGS__)
#define ARGUMENTS_1 p1
#define ARGUMENTS_2 p2, ARGUMENTS_1
#define ARGUMENTS_3 p3, ARGUMENTS_2
#define ARGUMENTS_4 p4, ARGUMENTS_3
#define ARGUMENTS_5 p5, ARGUMENTS_4
#define ARGUMENTS_6 p6, ARGUMENTS_5
#define ARGUMENTS_7 p7, ARGUMENTS_6
#define ARGUMENTS_8 p8, ARGUMENTS_7
#define ARGUMENTS_9 p9, ARGUMENTS_8

#define RETURNS_CODE(name, count, ...)                           \
    static cl_int gate_##name(PARAMETERS_##count(__VA_ARGS__)) { \
        cl_int fault = intercept_call(#name);                    \
        return fault ? fault : next.name(ARGUMENTS_##count);     \
    }
#define RETURNS_OBJECT(Type, name, count, ...)                               \
    static Type gate_##name(PARAMETERS_##count(__VA_ARGS__), cl_int *code) { \
        cl_int fault = intercept_call(#name);                                \
        if (fault && code)                                                   \
            *code = fault;                                                   \
        return fault ? nullptr : next.name(ARGUMENTS_##count, code);         \
    }
// NOLINTEND(bugprone-macro-parentheses)
#include "calls.h"
#undef RETURNS_CODE
#undef RETURNS_OBJECT
#define RETURNS_OBJECT(Type, name, ...) RETURNS_CODE(name, __VA_ARGS__)

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                     cl_event *event) {
    char *name = stpcpy(launching, "kernel=");
    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof launching - strlen(launching), name,
                         nullptr);
    cl_int code = gate_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                              waits, event);
    *launching = '\0';
    return code;
}

static bool is_among(const char *word, const char *words) {
    char spaced[80];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(words, spaced);
}

static Fault parse_fault(char *text) {
#define RETURNS_CODE(name, ...) #name " "
    static const char functions[] = " any "
#include "calls.h"
        ;
#undef RETURNS_CODE
    char *rest, *function = strtok_r(text, ":", &rest), *when = strtok_r(nullptr, ":", &rest);
    Fault fault = {function, strtok_r(nullptr, ":", &rest), 0, 0};
    if (!fault.what || (!is_among(function, functions) && !strstr(function, "kernel=")) ||
        (!is_among(fault.what, " error crash kill hang late ") && strtol(fault.what, nullptr, 10) >= 0))
        layer_refuse("LAYER_FAULT");
    fault.first = strtol(when, &when, 10);
    fault.last = *when == '+' ? LONG_MAX : *when == '-' ? strtol(when + 1, nullptr, 10) : fault.first;
    return fault;
}

static void share_counts(const char *path) {
    int file = open(path, O_RDWR | O_CREAT, 0600);
    if (file < 0 || ftruncate(file, sizeof own_counts) != 0 ||
        (counts = mmap(nullptr, sizeof own_counts, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) ==
            MAP_FAILED)
        layer_refuse("LAYER_COUNTER");
    close(file);
}

void faults_install(cl_icd_dispatch *table) {
    static char list[1024];
    char *rest;
    snprintf(list, sizeof list, "%s", layer_text("LAYER_FAULT"));
    for (char *text = strtok_r(list, ",", &rest); text && fault_count < MOST_FAULTS;
         text = strtok_r(nullptr, ",", &rest))
        faults[fault_count++] = parse_fault(text);
    if (*layer_text("LAYER_COUNTER"))
        share_counts(layer_text("LAYER_COUNTER"));
    chatters = *layer_text("LAYER_CHATTER");
    next = *table;
#define RETURNS_CODE(name, ...) table->name = gate_##name;
#include "calls.h"
    table->clEnqueueNDRangeKernel = launch;
}
