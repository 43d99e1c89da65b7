/* Waits for OpenCL events, reads their durations, and finds the resolution of the device's timer. */
#pragma once

#include "worker/session.h"

/* Waits for an untimed command whose enqueue gave `code` and `*event`, and releases the event. Aborts the
 * request unless the command was accepted and then ran. Only the event shows the latter: clFinish and later
 * commands may succeed regardless. */
void event_require(cl_int code, const cl_event *event, const char *what);

/* Waits for the event, releases it, and returns its duration. Returns NAN if it has no timestamps, or ends
 * before it starts. Aborts the request if the command failed. */
double event_duration_ns(cl_event event, const char *what);

/* Returns the timer's tick as the timestamps so far show it, since a driver may claim a finer one. It is
 * meaningful only after several events. */
double event_tick_ns(void);
