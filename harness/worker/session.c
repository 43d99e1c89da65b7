#include "worker/session.h"

#include <stdarg.h>

#include "opencl/discovery.h"
#include "opencl/errors.h"

Session session;

void session_enter_phase(Phase phase) {
    session.heartbeat->phase = phase;
    session.heartbeat->serial++;
}

void session_abort(Status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *message = arena_vformat(&session.arena, format, values);
    va_end(values);
    session.reply.status = status;
    session.reply.message = message;
    session.reply.time_count = 0;
    longjmp(session.abort_point, 1);
}

void session_abort_with_error(cl_int code, const char *doing) {
    bool is_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
    session.reply.needs_new_worker = true;
    session_abort(STATUS_LAUNCH_ERROR, "%s gave %s (%d)%s", doing, opencl_error_name(code), code,
                  is_memory ? "; does another program hold the memory? --set chooses a smaller size" : "");
}

void session_require(cl_int code, const char *doing) {
    if (code != CL_SUCCESS)
        session_abort_with_error(code, doing);
}

void session_open(const Device *device) {
    static Arena lasting;
    if (session.queue)
        return;
    session_enter_phase(PHASE_START);
    session.device = *device;
    for (const DeviceField *field = device_fields; field->name; field++)
        if (field->kind == FIELD_TEXT)
            *device_text(&session.device, field) = arena_text(&lasting, *device_text(device, field));
    session.reply.is_device_unusable = true;
    cl_platform_id platform;
    cl_int code = discovery_find(device, &platform, &session.handle) ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
    session_require(code, "looking for the device that was listed earlier");
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    session.context = cl.CreateContext(properties, 1, &session.handle, nullptr, nullptr, &code);
    session_require(code, "clCreateContext");
    session.queue = cl.CreateCommandQueue(session.context, session.handle, CL_QUEUE_PROFILING_ENABLE, &code);
    session_require(code, "clCreateCommandQueue");
    session.reply.is_device_unusable = false;
}
