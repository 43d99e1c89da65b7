#include "worker/placement.h"

#include <stdlib.h>

#include "opencl/errors.h"
#include "worker/event.h"

static cl_mem create_buffer(cl_mem_flags flags, size_t size_bytes) {
    cl_int code;
    cl_mem handle = cl.CreateBuffer(session.context, CL_MEM_READ_WRITE | flags, size_bytes, nullptr, &code);
    session_require(code, "clCreateBuffer");
    return handle;
}

static cl_image_format format_of(const Arg *arg) {
    static const cl_channel_type types[SCALAR_COUNT][2] = {
        [SCALAR_CHAR] = {CL_SIGNED_INT8, CL_SNORM_INT8},
        [SCALAR_UCHAR] = {CL_UNSIGNED_INT8, CL_UNORM_INT8},
        [SCALAR_SHORT] = {CL_SIGNED_INT16, CL_SNORM_INT16},
        [SCALAR_USHORT] = {CL_UNSIGNED_INT16, CL_UNORM_INT16},
        [SCALAR_INT] = {CL_SIGNED_INT32},
        [SCALAR_UINT] = {CL_UNSIGNED_INT32},
        [SCALAR_HALF] = {CL_HALF_FLOAT},
        [SCALAR_FLOAT] = {CL_FLOAT},
    };
    size_t lanes = arg->type.part_count;
    return (cl_image_format){lanes == 1   ? CL_R
                             : lanes == 2 ? CL_RG
                                          : CL_RGBA,
                             types[arg->type.parts->scalar][arg->is_normalized]};
}

static void make_image(Placement *placement, const Arg *arg) {
    cl_image_format format = format_of(arg);
    cl_mem_flags flags = arg->role == ROLE_INPUT ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    const size_t *size = placement->region;
    cl_int code;
    if (arg->place == PLACE_BUFFER_IMAGE)
        placement->backing = create_buffer(0, (size_t)arg_bytes(arg));
    if (arg->dimensions != 2 && session.device.version >= 120) { /* clCreateImage3D refuses a depth of 1 */
        bool is_volume = arg->dimensions == 3;
        cl_image_desc shape = {.image_type = is_volume            ? CL_MEM_OBJECT_IMAGE3D
                                             : placement->backing ? CL_MEM_OBJECT_IMAGE1D_BUFFER
                                                                  : CL_MEM_OBJECT_IMAGE1D,
                               .image_width = size[0],
                               .image_height = is_volume ? size[1] : 0,
                               .image_depth = is_volume ? size[2] : 0};
        shape.buffer = placement->backing;
        placement->handle = cl.CreateImage(session.context, flags, &format, &shape, nullptr, &code);
    } else if (arg->dimensions == 2) {
        placement->handle =
            cl.CreateImage2D(session.context, flags, &format, size[0], size[1], 0, nullptr, &code);
    } else {
        placement->handle = cl.CreateImage3D(session.context, flags, &format, size[0], size[1], size[2], 0, 0,
                                             nullptr, &code);
    }
    if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED || code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        code == CL_INVALID_IMAGE_SIZE) {
        placement_release(placement);
        session.reply.lacks_feature = code != CL_INVALID_IMAGE_SIZE;
        session_abort(STATUS_SKIPPED, "the device has no %zu-D images of %s%s at this size (%s)",
                      arg->dimensions, arg->is_normalized ? "normalized " : "", arg->type.name,
                      opencl_error_name(code));
    }
    session_require(code, "creating an image");
}

Placement placement_new(const Arg *arg) {
    Placement placement = {.place = arg->place,
                           .region = {(size_t)arg->shape[0], (size_t)arg->shape[1], (size_t)arg->shape[2]}};
    size_t size_bytes = (size_t)arg_bytes(arg);
    cl_int code;
    if (arg_is_image(arg)) {
        make_image(&placement, arg);
    } else if (arg->place == PLACE_SHARED) {
        placement.backing = create_buffer(CL_MEM_ALLOC_HOST_PTR, buffer_guarded_bytes(size_bytes));
        placement.shared = buffer_within(placement.backing, size_bytes, arg->name);
        placement.handle = placement.shared.handle;
        buffer_write_guards(&placement.shared);
    } else if (arg->place == PLACE_HOST) {
        placement.host = memory_zeroed(size_bytes, 1);
    } else if (arg->place == PLACE_PINNED) {
        placement.backing = create_buffer(CL_MEM_ALLOC_HOST_PTR, size_bytes);
        placement.host =
            cl.EnqueueMapBuffer(session.queue, placement.backing, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                size_bytes, 0, nullptr, nullptr, &code);
        session_require(code, "clEnqueueMapBuffer");
    } else if (text_contains(session.device.platform, "Oclgrind")) {
        /* Guard zones would hide overruns from Oclgrind's own checks. */
        placement.handle = create_buffer(0, size_bytes);
    }
    return placement;
}

void placement_release(Placement *placement) {
    if (placement->place == PLACE_PINNED)
        cl.EnqueueUnmapMemObject(session.queue, placement->backing, placement->host, 0, nullptr, nullptr);
    else
        free(placement->host);
    if (placement->handle)
        cl.ReleaseMemObject(placement->handle);
    if (placement->backing)
        cl.ReleaseMemObject(placement->backing);
    *placement = (Placement){};
}

static const size_t ORIGIN[3];

/* Returns the buffer that holds a placement's bytes, for those places that have one. */
static Buffer buffer_under(const Placement *placement, size_t size_bytes) {
    return (Buffer){.parent = placement->backing ? placement->backing : placement->handle,
                    .offset_bytes = placement->shared.offset_bytes,
                    .size_bytes = size_bytes};
}

void placement_copy_from_buffer(const Placement *placement, const Buffer *from) {
    Buffer under = buffer_under(placement, from->size_bytes);
    cl_event event;
    if (placement->host)
        buffer_read(from, 0, from->size_bytes, placement->host);
    else if (placement->place == PLACE_IMAGE)
        event_require(cl.EnqueueCopyBufferToImage(session.queue, from->parent, placement->handle,
                                                  from->offset_bytes, ORIGIN, placement->region, 0, nullptr,
                                                  &event),
                      &event, "clEnqueueCopyBufferToImage");
    else if (placement->handle)
        buffer_copy(&under, from);
}

void placement_copy_to_buffer(const Placement *placement, const Buffer *to) {
    Buffer under = buffer_under(placement, to->size_bytes);
    cl_event event;
    /* Mesa 25.0 writes to the wrong place if given an offset, and PoCL crashes if given a sub-buffer. */
    bool takes_sub_buffer = device_is_rusticl(&session.device);
    if (placement->host)
        buffer_write(to, placement->host);
    else if (placement->place == PLACE_IMAGE)
        event_require(cl.EnqueueCopyImageToBuffer(session.queue, placement->handle,
                                                  takes_sub_buffer ? to->handle : to->parent, ORIGIN,
                                                  placement->region, takes_sub_buffer ? 0 : to->offset_bytes,
                                                  0, nullptr, &event),
                      &event, "clEnqueueCopyImageToBuffer");
    else if (placement->handle)
        buffer_copy(to, &under);
}
