/* Simulates a slow device, a watchdog, commands that fail after they were accepted, and wrong timers. */
#include <math.h>
#include <search.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "layer.h"

static cl_icd_dispatch next;
static double slowdown, watchdog_ns, timer_scale;
static cl_ulong tick_ns;

/* An event whose duration or failure is simulated. */
typedef struct {
    cl_event event;
    double duration_ns;
    bool has_failed;
} Outcome;

static void *outcomes;
static double busy_until_ns;
static bool fails_next_command, fails_next_read;
static _Atomic double started_cpu_ns;

static int by_event(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const Outcome *)left)->event, b = (uintptr_t)((const Outcome *)right)->event;
    return (a > b) - (a < b);
}

static Outcome *outcome_of(cl_event event) {
    Outcome **found = (Outcome **)tfind(&(Outcome){.event = event}, &outcomes, by_event);
    return found ? *found : nullptr;
}

static bool has_failed(cl_event event) {
    return outcome_of(event) && outcome_of(event)->has_failed;
}

static double read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void await_device(void) {
    double left_ns = busy_until_ns - read_ns(CLOCK_MONOTONIC);
    if (left_ns > 0)
        nanosleep(&(struct timespec){(time_t)(left_ns / 1e9), (long)fmod(left_ns, 1e9)}, nullptr);
}

static cl_ulong real_stamp(cl_event event, cl_profiling_info name) {
    cl_ulong stamp = 0;
    next.clGetEventProfilingInfo(event, name, sizeof stamp, &stamp, nullptr);
    return stamp;
}

/* Starts counting processor time when the kernel starts, which is after PoCL has compiled it. */
static void on_running(cl_event event, cl_int status, void *unused) {
    (void)event, (void)status, (void)unused;
    started_cpu_ns = read_ns(CLOCK_PROCESS_CPUTIME_ID);
}

/* Lets the launch run to its end, and works out how long the simulated device is busy with it. */
static Outcome simulate(cl_event event, cl_event start_gate, cl_kernel kernel) {
    static constexpr int CORES = 2; /* fixed, so that the device is equally slow on every machine */
    char name[128] = "";
    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
    next.clSetEventCallback(event, CL_RUNNING, on_running, nullptr);
    next.clSetUserEventStatus(start_gate, CL_COMPLETE);
    next.clWaitForEvents(1, &event);
    double work_ns = (read_ns(CLOCK_PROCESS_CPUTIME_ID) - started_cpu_ns) / CORES * slowdown;
    double real_ns =
        (double)(real_stamp(event, CL_PROFILING_COMMAND_END) - real_stamp(event, CL_PROFILING_COMMAND_START));
    Outcome outcome = {event, real_ns, watchdog_ns > 0 && work_ns > watchdog_ns};
    if (slowdown > 1)
        outcome.duration_ns = fmax(real_ns, outcome.has_failed ? watchdog_ns : work_ns);
    busy_until_ns = fmax(busy_until_ns, read_ns(CLOCK_MONOTONIC) - real_ns) + outcome.duration_ns;
    layer_log("%s %s %.0f", outcome.has_failed ? "watchdog" : "launch", name, work_ns);
    return outcome;
}

static void record_outcome(Outcome outcome, cl_event *event) {
    Outcome *kept = event ? malloc(sizeof outcome) : nullptr;
    if (kept) {
        *kept = outcome;
        *event = outcome.event;
        tsearch(kept, &outcomes, by_event);
    } else {
        fails_next_read |= outcome.has_failed;
        next.clReleaseEvent(outcome.event);
    }
}

void clock_fail_next_command(void) {
    fails_next_command = true;
}

static cl_int fail_late(cl_command_queue queue, cl_event *event) {
    cl_event own;
    fails_next_command = false;
    cl_int code = next.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &own);
    if (code == CL_SUCCESS)
        record_outcome((Outcome){own, 0, true}, event);
    return code;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define COPY(name, First, Second, Third)                                                                  \
    static cl_int late_##name(cl_command_queue queue, cl_mem from, cl_mem to, First a, Second b, Third c, \
                              cl_uint wait_count, const cl_event *waits, cl_event *event) {               \
        return fails_next_command ? fail_late(queue, event)                                               \
                                  : next.name(queue, from, to, a, b, c, wait_count, waits, event);        \
    }
// NOLINTEND(bugprone-macro-parentheses)
COPY(clEnqueueCopyBuffer, size_t, size_t, size_t)
COPY(clEnqueueCopyBufferToImage, size_t, const size_t *, const size_t *)
COPY(clEnqueueCopyImageToBuffer, const size_t *, const size_t *, size_t)

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                     cl_event *event) {
    cl_event own;
    if (fails_next_command)
        return fail_late(queue, event);
    if ((slowdown <= 1 && watchdog_ns <= 0) || wait_count)
        return next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                           waits, event);
    cl_context context;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, nullptr);
    /* Holds the launch back until the callback is set. */
    cl_event start_gate = next.clCreateUserEvent(context, nullptr);
    cl_int code =
        next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 1, &start_gate, &own);
    if (code == CL_SUCCESS)
        record_outcome(simulate(own, start_gate, kernel), event);
    next.clReleaseEvent(start_gate);
    return code;
}

static cl_int finish(cl_command_queue queue) {
    await_device();
    return next.clFinish(queue);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
    await_device();
    cl_int code = next.clWaitForEvents(count, events);
    for (cl_uint i = 0; i < count; i++)
        code = has_failed(events[i]) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : code;
    return code;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                          void *bytes, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    if (blocks)
        await_device();
    if (blocks && fails_next_read) {
        fails_next_read = false;
        return CL_OUT_OF_RESOURCES;
    }
    return next.clEnqueueReadBuffer(queue, buffer, blocks, offset, size, bytes, wait_count, waits, event);
}

static cl_int event_info(cl_event event, cl_event_info name, size_t room, void *value, size_t *size) {
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && has_failed(event))
        return layer_answer((Answer){room, value, size}, &(cl_int){CL_OUT_OF_RESOURCES}, sizeof(cl_int));
    return next.clGetEventInfo(event, name, room, value, size);
}

static cl_ulong stamp_of(cl_event event, bool is_end) {
    const Outcome *outcome = outcome_of(event);
    if (has_failed(event)) /* the most dangerous garbage is a plausible, short time */
        return 0xDEADBEEF0000U + (is_end ? 2000 : 0);
    if (!strcmp(layer_text("LAYER_TIMER"), "constant"))
        return is_end ? 3 : 2;
    is_end ^= !strcmp(layer_text("LAYER_TIMER"), "backwards");
    cl_ulong stamp = real_stamp(event, CL_PROFILING_COMMAND_START);
    double duration_ns =
        outcome ? outcome->duration_ns : (double)(real_stamp(event, CL_PROFILING_COMMAND_END) - stamp);
    stamp += is_end ? (cl_ulong)(duration_ns * timer_scale) : 0;
    return stamp / tick_ns * tick_ns;
}

static cl_int profiling_info(cl_event event, cl_profiling_info name, size_t room, void *value, size_t *size) {
    cl_int code = next.clGetEventProfilingInfo(event, name, room, value, size);
    if (code != CL_SUCCESS)
        return code;
    cl_ulong stamp = stamp_of(event, name >= CL_PROFILING_COMMAND_END);
    return layer_answer((Answer){room, value, size}, &stamp, sizeof stamp);
}

static cl_int release_event(cl_event event) {
    Outcome *outcome = outcome_of(event);
    if (outcome)
        tdelete(outcome, &outcomes, by_event);
    free(outcome);
    return next.clReleaseEvent(event);
}

void clock_install(cl_icd_dispatch *table) {
    bool is_board = *layer_text("LAYER_BOARD");
    const char *timer = layer_text("LAYER_TIMER");
    if (*timer && strcmp(timer, "constant") != 0 && strcmp(timer, "backwards") != 0)
        layer_refuse("LAYER_TIMER");
    slowdown = layer_number("LAYER_SLOWDOWN", 1);
    watchdog_ns = 1e6 * layer_number("LAYER_WATCHDOG_MS", is_board ? 500 : 0);
    timer_scale = layer_number("LAYER_TIMER_SCALE", 1);
    tick_ns = (cl_ulong)fmax(1, layer_number("LAYER_TICK_NS", is_board ? 1000 : 1));
    next = *table;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueCopyBuffer = late_clEnqueueCopyBuffer;
    table->clEnqueueCopyBufferToImage = late_clEnqueueCopyBufferToImage;
    table->clEnqueueCopyImageToBuffer = late_clEnqueueCopyImageToBuffer;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clEnqueueReadBuffer = read_buffer;
    table->clGetEventInfo = event_info;
    table->clGetEventProfilingInfo = profiling_info;
    table->clReleaseEvent = release_event;
}
