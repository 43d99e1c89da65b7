#include "worker/event.h"

#include <math.h>

static uint64_t tick_ns;

/* Any two timestamps are a whole number of ticks apart. */
static void note_timestamp(uint64_t stamp_ns) {
    static uint64_t last_ns;
    uint64_t apart_ns = !last_ns ? 0 : stamp_ns > last_ns ? stamp_ns - last_ns : last_ns - stamp_ns;
    last_ns = stamp_ns;
    while (apart_ns) {
        uint64_t rest_ns = tick_ns % apart_ns;
        tick_ns = apart_ns;
        apart_ns = rest_ns;
    }
}

double event_tick_ns(void) {
    return (double)tick_ns;
}

static void await(cl_event event, const char *what) {
    cl_int waited = cl.WaitForEvents(1, &event), status = waited;
    if (cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr) ||
        status >= CL_COMPLETE)
        status = waited;
    if (status)
        session_fail(
            status,
            arena_format(
                &session.arena,
                "'%s' was accepted and then failed, perhaps by an access out of bounds or a watchdog: it",
                what));
}

void event_require(cl_int code, const cl_event *event, const char *what) {
    session_require(code, what);
    await(*event, what);
    cl.ReleaseEvent(*event);
}

double event_duration_ns(cl_event event, const char *what) {
    cl_ulong start = 0, end = 0;
    await(event, what);
    bool is_timed =
        !cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr) &&
        !cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
    cl.ReleaseEvent(event);
    if (!is_timed || end < start)
        return NAN;
    note_timestamp(start);
    note_timestamp(end);
    return (double)(end - start);
}
