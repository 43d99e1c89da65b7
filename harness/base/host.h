/* This machine: its clocks, name and cores. */
#pragma once

#include "base/memory.h"

/* A monotonic clock, for measuring intervals. */
double host_now_ns(void);
double host_now_s(void);
/* Seconds to add to the system's clock. With --on it is set on the remote host, since a board often has the
 * wrong date.
 */
#define HOST_CLOCK_OFFSET_VARIABLE "CLSWEEP_CLOCK_OFFSET"
/* UTC with milliseconds: 2027-01-02T13:04:05.678Z. Such texts sort by time. */
char *host_timestamp(Arena *arena);
/* $CLSWEEP_HOST, else the host name. */
char *host_name(Arena *arena);
/* The processor's name, or nullptr where the system gives none. */
const char *host_cpu_model(Arena *arena);
/* The number of cores that this process may run on. */
size_t host_cores(void);
/* A random (version 4) UUID. */
char *host_new_uuid(Arena *arena);

/* The path that runs this executable again. main() names it once, from argv[0]. */
void host_set_executable(const char *argv0);
const char *host_executable(void);
