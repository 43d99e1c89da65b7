/* The state of a worker process: its one device, and the request that it is serving. */
#pragma once

#include <setjmp.h>

#include "opencl/loader.h"
#include "protocol/protocol.h"

typedef struct {
    Device device;
    cl_device_id handle;
    cl_context context;
    cl_command_queue queue; /* an in-order queue */
    Heartbeat *heartbeat;

    Arena arena; /* emptied after each request */
    const Request *request;
    Suite *suite;
    uint64_t problem_key;       /* a hash of the request's suite, benchmark and size */
    uint64_t serial;            /* counts the requests */
    const char *message_prefix; /* if set, it is put in front of a failure's message */
    Reply reply;
    jmp_buf abort_point;
} Session;

/* Each worker process has exactly one session. */
extern Session session;

/* Creates the context and the queue, unless they exist already. */
void session_open(const Device *device);

/* Tells the supervisor the current phase, and restarts that phase's deadline. PHASE_HOST has a very long
 * deadline, so another phase must be entered before any OpenCL call. */
void session_enter_phase(Phase phase);

/* Ends the current request with this status and message, by a longjmp to the main loop. */
[[noreturn]] void session_abort(Status status, const char *format, ...) PRINTF_LIKE(2, 3);

/* Aborts the request with an OpenCL error, and asks for this worker to be replaced. */
[[noreturn]] void session_abort_with_error(cl_int code, const char *doing);
/* Does the same, unless `code` is CL_SUCCESS. */
void session_require(cl_int code, const char *doing);
