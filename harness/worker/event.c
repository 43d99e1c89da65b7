#include "worker/event.h"

#include <math.h>

static uint64_t tick_ns;

/* Any two timestamps are a whole number of ticks apart, so the tick is the greatest common divisor of their
 * differences. */
static void update_tick(uint64_t stamp_ns) {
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

static void wait_for_success(cl_event event, const char *what) {
    cl_int waited = cl.WaitForEvents(1, &event), status = waited;
    if (cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr) ||
        status >= CL_COMPLETE)
        status = waited;
    if (status)
        session_abort_with_error(status, arena_format(&session.arena,
                                                      "'%s' was accepted and then failed, perhaps because of "
                                                      "an access out of bounds or a watchdog. Its event",
                                                      what));
}

void event_require(cl_int code, const cl_event *event, const char *what) {
    session_require(code, what);
    wait_for_success(*event, what);
    cl.ReleaseEvent(*event);
}

double event_duration_ns(cl_event event, const char *what) {
    cl_ulong start = 0, end = 0;
    wait_for_success(event, what);
    bool is_timed =
        !cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr) &&
        !cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
    cl.ReleaseEvent(event);
    if (!is_timed || end < start)
        return NAN;
    update_tick(start);
    update_tick(end);
    return (double)(end - start);
}
