/* What a profiling event says, and how finely the device's timer can say it. */
#pragma once

#include "worker/session.h"

/* For an untimed command, whose enqueue gave `code` and `*event`: gives up unless it was accepted and then
 * ran. Only its event tells the latter; clFinish and later commands need not. */
void event_require(cl_int code, const cl_event *event, const char *what);

/* Waits for the event, releases it, and gives up where it failed. NAN where its clock did not run forwards.
 */
double event_duration_ns(cl_event event, const char *what);

/* The timer's tick, as the timestamps so far show it; a driver may claim a finer one. Needs several events.
 */
double event_tick_ns(void);
