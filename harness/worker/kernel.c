#include "worker/kernel.h"

#include <string.h>

#include "opencl/errors.h"
#include "worker/event.h"
#include "worker/signature.h"

const char *kernel_extents_text(const uint64_t *extents, size_t dimensions) {
    Text text = {};
    for (size_t d = 0; d < dimensions; d++)
        text_add(&text, "%s%llu", d ? "x" : "", (unsigned long long)extents[d]);
    return text_finish(&text, &session.arena);
}

static void apply_required_size(const Signature *signature, Step *step) {
    const uint64_t *required = signature->required_local;
    if (!required[0])
        return;
    bool fits = !step->local[0] || memcmp(step->local, required, sizeof step->local) == 0;
    for (size_t d = 0; d < 3; d++) {
        fits = fits && required[d] && step->global[d] % required[d] == 0;
        step->local[d] = required[d];
    }
    if (!fits)
        session_abort(STATUS_SKIPPED, "kernel '%s' has reqd_work_group_size %s", step->kernel,
                      kernel_extents_text(required, 3));
}

Step kernel_fit(const Program *program, const Plan *plan, const Step *step) {
    const Signature *signature = &program->signatures.items[program_find_kernel(program, step->kernel)];
    Step fitted = *step;
    signature_check(signature, plan, step);
    apply_required_size(signature, &fitted);
    return fitted;
}

void kernel_check_layout(Program *program, const Plan *plan) {
    if (!plan->layout_count || program->has_checked_layout)
        return;
    static Buffer facts; /* static, so that an aborted request leaks nothing */
    buffer_release(&facts);
    facts = buffer_new(plan->layout_count * sizeof(cl_uint), "layout");
    cl_kernel kernel = program->kernels[program_find_kernel(program, "clsweep_layout")];
    size_t one = 1;
    session_enter_phase(PHASE_BUILD);
    session_require(cl.SetKernelArg(kernel, 0, sizeof(cl_mem), &facts.handle), "clSetKernelArg");
    cl_event event;
    event_require(cl.EnqueueNDRangeKernel(session.queue, kernel, 1, nullptr, &one, &one, 0, nullptr, &event),
                  &event, "checking a struct's layout");
    const cl_uint *found = (const cl_uint *)buffer_fetch(&facts);
    for (size_t i = 0; i < plan->layout_count; i++)
        if (found[i] != plan->layout[i].expected)
            session_abort(STATUS_LAUNCH_ERROR,
                          "a struct's layout differs: %s is %u in the kernel, but %u in the suite",
                          plan->layout[i].what, found[i], plan->layout[i].expected);
    program->has_checked_layout = true;
}

static cl_sampler sampler_for(const Arg *arg) {
    static const cl_addressing_mode modes[] = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                               CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
    static cl_sampler samplers[COUNT_OF(modes)][2][2];
    cl_sampler *sampler = &samplers[arg->addressing][arg->is_normalized][arg->is_linear];
    cl_int code = CL_SUCCESS;
    if (!*sampler)
        *sampler = cl.CreateSampler(session.context, arg->is_normalized, modes[arg->addressing],
                                    arg->is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &code);
    session_require(code, "clCreateSampler");
    return *sampler;
}

static void set_argument(cl_kernel kernel, const BufferSet *buffers, const Step *step, size_t position) {
    const Arg *arg = &buffers->plan->args[step->args[position]];
    const DeviceArray *array = buffers->arrays[step->args[position]];
    cl_sampler sampler = arg->role == ROLE_SAMPLER ? sampler_for(arg) : nullptr;
    cl_uint index = (cl_uint)position;
    cl_int code = array ? cl.SetKernelArg(kernel, index, sizeof(cl_mem), &(cl_mem){buffer_set_handle(array)})
                  : sampler ? cl.SetKernelArg(kernel, index, sizeof(cl_sampler), &sampler)
                            : cl.SetKernelArg(kernel, index, (size_t)arg_bytes(arg), arg->value);
    if (code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY)
        session_abort_with_error(code, "clSetKernelArg");
    if (code != CL_SUCCESS)
        session_abort(STATUS_LAUNCH_ERROR, "kernel '%s' does not take '%s' (%s) as argument %zu: %s (%d)",
                      step->kernel, arg->name, arg->type.name, position + 1, opencl_error_name(code), code);
}

/* PoCL accepts a launch that needs too much local memory, and then aborts the process. */
static void check_local_memory(cl_kernel kernel) {
    cl_ulong needed_bytes = 0;
    cl.GetKernelWorkGroupInfo(kernel, session.handle, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed_bytes,
                              &needed_bytes, nullptr);
    /* NVIDIA's driver counts a few bytes of its own. */
    if (needed_bytes > (cl_ulong)session.device.local_memory_bytes + 16)
        session_abort(STATUS_SKIPPED, "it needs %llu bytes of local memory; the device has %lld",
                      (unsigned long long)needed_bytes, (long long)session.device.local_memory_bytes);
}

/* Aborts the request with the likely reason for a refused launch. The kernel's work-group limit is queried
 * only after a refusal, because NVIDIA's kernels run well past their stated limits. */
[[noreturn]] static void explain_refusal(cl_kernel kernel, const Step *step, cl_int code) {
    size_t limit = 0;
    cl.GetKernelWorkGroupInfo(kernel, session.handle, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                              nullptr);
    bool is_past_limit = limit && step->local[0] * step->local[1] * step->local[2] > limit;
    /* Planning checks this limit, but cannot know a size that comes from reqd_work_group_size. */
    if (code == CL_INVALID_WORK_ITEM_SIZE && step->local[0])
        session_abort(STATUS_SKIPPED, "the local size %s is past the device's limit of %lldx%lldx%lld",
                      kernel_extents_text(step->local, step->dimensions),
                      (long long)session.device.max_group_x, (long long)session.device.max_group_y,
                      (long long)session.device.max_group_z);
    if (is_past_limit && (code == CL_OUT_OF_RESOURCES || code == CL_INVALID_WORK_GROUP_SIZE))
        session_abort(STATUS_SKIPPED, "the local size %s is past the limit of %zu for kernel '%s'",
                      kernel_extents_text(step->local, step->dimensions), limit, step->kernel);
    if (code == CL_OUT_OF_RESOURCES)
        session_abort(STATUS_LAUNCH_ERROR,
                      "kernel '%s' was refused with CL_OUT_OF_RESOURCES (-5). Likely causes: too many "
                      "registers for the local size, too much private, local or constant memory, or too "
                      "little free memory on the device",
                      step->kernel);
    session_abort_with_error(code, arena_format(&session.arena, "launching kernel '%s'", step->kernel));
}

cl_event kernel_enqueue(const Program *program, const BufferSet *buffers, const Step *step,
                        const uint64_t *offset) {
    cl_kernel kernel = program->kernels[program_find_kernel(program, step->kernel)];
    for (size_t i = 0; i < step->arg_count; i++)
        set_argument(kernel, buffers, step, i);
    if (session.heartbeat->phase != PHASE_TIME)
        check_local_memory(kernel);
    size_t origin[3], global[3], local[3];
    for (size_t d = 0; d < 3; d++) {
        origin[d] = offset ? (size_t)offset[d] : 0;
        global[d] = (size_t)step->global[d];
        local[d] = (size_t)step->local[d];
    }
    cl_event event;
    cl_int code =
        cl.EnqueueNDRangeKernel(session.queue, kernel, (cl_uint)step->dimensions, offset ? origin : nullptr,
                                global, local[0] ? local : nullptr, 0, nullptr, &event);
    if (code != CL_SUCCESS)
        explain_refusal(kernel, step, code);
    return event;
}
