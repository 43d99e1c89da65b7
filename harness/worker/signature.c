#include "worker/signature.h"

#include <fnmatch.h>
#include <string.h>

/* Matches "image2d_t", but not a user's "image_t" or "image_pixel*". */
static bool names_image(const char *type) {
    return fnmatch("image[123]d*_t", type, 0) == 0;
}

static bool read_parameter(Arena *arena, cl_kernel kernel, cl_uint index, Parameter *parameter) {
    char name[256] = "", type[256] = "";
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifier;
    if (cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, nullptr) ||
        cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, nullptr) ||
        cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address,
                            nullptr) ||
        cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, nullptr) ||
        cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifier, &qualifier,
                            nullptr))
        return false;
    bool is_image = names_image(type), is_pointer = text_ends_with(type, "*");
    *parameter = (Parameter){
        .name = arena_text(arena, name),
        .type = arena_text(arena, type),
        .space = address == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? SPACE_GLOBAL
                 : address == CL_KERNEL_ARG_ADDRESS_LOCAL    ? SPACE_LOCAL
                 : address == CL_KERNEL_ARG_ADDRESS_CONSTANT ? SPACE_CONSTANT
                                                             : SPACE_PRIVATE,
        .is_read_only = is_image ? access == CL_KERNEL_ARG_ACCESS_READ_ONLY
                                 : is_pointer && (qualifier & CL_KERNEL_ARG_TYPE_CONST ||
                                                  address == CL_KERNEL_ARG_ADDRESS_CONSTANT),
        .is_write_only = is_image && access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
    };
    return true;
}

Signature signature_read(Arena *arena, cl_kernel kernel) {
    char name[1024] = "";
    cl_uint count;
    size_t required[3];
    session_require(cl.GetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, nullptr),
                    "clGetKernelInfo");
    session_require(cl.GetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr),
                    "clGetKernelInfo");
    session_require(cl.GetKernelWorkGroupInfo(kernel, session.handle, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                              sizeof required, required, nullptr),
                    "clGetKernelWorkGroupInfo");
    Signature signature = {arena_text(arena, name),
                           count,
                           ARENA_NEW(arena, Parameter, count),
                           0,
                           {required[0], required[1], required[2]}};
    bool is_reported = session.device.version >= 120;
    for (cl_uint i = 0; i < count && is_reported; i++)
        is_reported = read_parameter(arena, kernel, i, &signature.parameters[i]);
    signature.parameter_count = is_reported ? count : 0;
    return signature;
}

void signature_serialize(Wire *wire, Signatures *signatures) {
    WIRE_ARRAY(wire, signatures->items, signatures->count);
    for (size_t i = 0; i < signatures->count; i++) {
        Signature *signature = &signatures->items[i];
        wire_text(wire, &signature->kernel, false);
        signature->arg_count = wire_small(wire, signature->arg_count, UINT16_MAX);
        WIRE_NUMBER(wire, signature->required_local);
        WIRE_ARRAY(wire, signature->parameters, signature->parameter_count);
        wire->is_broken |= signature->parameter_count && signature->parameter_count != signature->arg_count;
        for (size_t j = 0; j < signature->parameter_count; j++) {
            Parameter *parameter = &signature->parameters[j];
            wire_text(wire, &parameter->name, false);
            wire_text(wire, &parameter->type, false);
            WIRE_ENUM(wire, parameter->space, SPACE_PRIVATE);
            WIRE_FLAG(wire, parameter->is_read_only);
            WIRE_FLAG(wire, parameter->is_write_only);
        }
    }
}

static const char *image_type(const Arg *arg) {
    return arg->place == PLACE_BUFFER_IMAGE ? "image1d_buffer_t"
                                            : arena_format(&session.arena, "image%zud_t", arg->dimensions);
}

static bool kind_fits(const Parameter *parameter, const Arg *arg) {
    bool is_image = names_image(parameter->type);
    if (arg_is_image(arg))
        return is_image ? text_equal(parameter->type, image_type(arg))
                        : !text_ends_with(parameter->type, "*") && parameter->space == SPACE_GLOBAL;
    if (arg_is_array(arg))
        return !is_image && (parameter->space == SPACE_GLOBAL || parameter->space == SPACE_CONSTANT);
    if (arg->role == ROLE_LOCAL)
        return parameter->space == SPACE_LOCAL;
    return !is_image && parameter->space == SPACE_PRIVATE &&
           text_equal(parameter->type, "sampler_t") == (arg->role == ROLE_SAMPLER);
}

/* A kernel may read an array in vectors of any width, and bytes as any type. A typedef's name is always
 * accepted, since its type is unknown. */
static bool type_fits(const Parameter *parameter, const Arg *arg) {
    size_t lanes;
    Scalar wanted =
        scalar_from_name(arena_bytes(&session.arena, parameter->type, strcspn(parameter->type, "*")), &lanes);
    if (wanted == SCALAR_COUNT || arg->role == ROLE_SAMPLER || arg->role == ROLE_LOCAL)
        return true;
    const ScalarFacts *left = &scalar_facts[wanted], *right = &scalar_facts[arg->type.parts->scalar];
    bool same = left->size_bytes == right->size_bytes && (left->kind == 'f') == (right->kind == 'f');
    if (arg->role == ROLE_VALUE)
        return same && !arg->type.is_struct && lanes == arg->type.part_count;
    return same || arg->type.is_struct || left->size_bytes == 1 || right->size_bytes == 1 ||
           (left->kind != 'f' && arg->type.parts->scalar == SCALAR_HALF);
}

static const char *describe_arg(const Arg *arg) {
    static const char *const roles[] = {"input", "output",      "inout",  "scratch",
                                        "value", "local_array", "sampler"};
    const char *type = arg_is_image(arg)           ? image_type(arg)
                       : arg->role == ROLE_SAMPLER ? "sampler_t"
                                                   : arg->type.name;
    return arena_format(&session.arena, "%s '%s' of %s", roles[arg->role], arg->name, type);
}

/* Returns whether two arguments have each other's names. Other mismatches of names mean nothing, since a
 * suite may name its arguments freely. */
static bool is_swapped(const Signature *signature, const Plan *plan, size_t index) {
    for (size_t other = 0; other < signature->parameter_count; other++)
        if (other != index && text_equal(signature->parameters[other].name, plan->args[index].name) &&
            text_equal(signature->parameters[index].name, plan->args[other].name))
            return true;
    return false;
}

/* Returns nullptr if the argument fits its parameter. Otherwise returns a remark for the message, which may
 * be empty. */
static const char *explain_misfit(const Signature *signature, const Plan *plan, const Step *step,
                                  size_t index) {
    const Parameter *parameter = &signature->parameters[index];
    const Arg *arg = &plan->args[step->args[index]];
    bool is_only_launch = !plan->has_own_steps && step == plan->routine.steps;
    if (is_only_launch && is_swapped(signature, plan, index))
        return "; the arguments are in another order";
    if (!kind_fits(parameter, arg) || !type_fits(parameter, arg))
        return "";
    if (is_only_launch && (arg->role == ROLE_OUTPUT ? parameter->is_read_only
                                                    : arg->role == ROLE_INPUT && parameter->is_write_only))
        return parameter->is_read_only ? "; the kernel cannot write it" : "; the kernel cannot read it";
    return nullptr;
}

void signature_check(const Signature *signature, const Plan *plan, const Step *step) {
    static const char *const spaces[] = {"__global ", "__local ", "__constant ", ""};
    if (signature->arg_count != step->arg_count) {
        Text names = {};
        for (size_t i = 0; i < signature->parameter_count; i++)
            text_add(&names, "%s%s%s", i ? ", " : " (", signature->parameters[i].name,
                     i + 1 == signature->parameter_count ? ")" : "");
        session_abort(STATUS_LAUNCH_ERROR, "kernel '%s' takes %zu arguments%s, but the suite gives %zu",
                      signature->kernel, signature->arg_count, text_finish(&names, &session.arena),
                      step->arg_count);
    }
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        const Arg *arg = &plan->args[step->args[i]];
        const char *remark = explain_misfit(signature, plan, step, i);
        if (remark)
            session_abort(STATUS_LAUNCH_ERROR,
                          "argument %zu of kernel '%s' is %s%s %s, but the suite gives %s%s", i + 1,
                          signature->kernel, spaces[parameter->space], parameter->type, parameter->name,
                          describe_arg(arg), remark);
        if (parameter->space == SPACE_CONSTANT && arg_bytes(arg) > (uint64_t)session.device.constant_bytes)
            session_abort(STATUS_SKIPPED, "'%s' is past the device's %lld bytes of __constant memory",
                          arg->name, (long long)session.device.constant_bytes);
    }
}
