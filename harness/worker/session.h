/* A worker's hold on its one device, and the request that it is serving. */
#pragma once

#include <setjmp.h>

#include "opencl/loader.h"
#include "protocol/protocol.h"

typedef struct {
    Device device;
    cl_device_id handle;
    cl_context context;
    cl_command_queue queue; /* in order */
    Beacon *beacon;

    Arena arena; /* emptied after each request */
    const Request *request;
    Suite *suite;
    uint64_t problem_key;     /* a hash of the request's suite, benchmark and size */
    uint64_t serial;          /* counts the requests */
    const char *context_note; /* what is going on, to start the message of a failure with; or nullptr */
    Reply reply;
    jmp_buf give_up;
} Session;

/* There is one in a process, as there is one `cl`. */
extern Session session;

/* Makes the context and the queue, once. */
void session_open(const Device *device);

/* Starts a phase, or its deadline afresh. PHASE_HOST has next to none, so another must follow it before any
 * OpenCL call. */
void session_announce(Phase phase);

/* Ends the request with this status. */
[[noreturn]] void session_give_up(Status status, const char *format, ...) PRINTF_LIKE(2, 3);

/* Gives up, as unfit, with an OpenCL error. */
[[noreturn]] void session_fail(cl_int code, const char *doing);
/* That, unless `code` is CL_SUCCESS. */
void session_require(cl_int code, const char *doing);
