#include "worker/mirror.h"

#include <stdlib.h>

#include "worker/event.h"

static cl_mem plain_buffer(cl_mem_flags flags, size_t size_bytes) {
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

static void make_image(Mirror *mirror, const Arg *arg) {
    cl_image_format format = format_of(arg);
    cl_mem_flags flags = arg->role == ROLE_INPUT ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    const size_t *size = mirror->region;
    cl_int code;
    if (arg->place == PLACE_BUFFER_IMAGE)
        mirror->backing = plain_buffer(0, (size_t)arg_bytes(arg));
    if (arg->dimensions != 2 && session.device.version >= 120) { /* clCreateImage3D refuses a depth of 1 */
        bool is_volume = arg->dimensions == 3;
        cl_image_desc shape = {.image_type = is_volume         ? CL_MEM_OBJECT_IMAGE3D
                                             : mirror->backing ? CL_MEM_OBJECT_IMAGE1D_BUFFER
                                                               : CL_MEM_OBJECT_IMAGE1D,
                               .image_width = size[0],
                               .image_height = is_volume ? size[1] : 0,
                               .image_depth = is_volume ? size[2] : 0};
        shape.buffer = mirror->backing;
        mirror->handle = cl.CreateImage(session.context, flags, &format, &shape, nullptr, &code);
    } else if (arg->dimensions == 2) {
        mirror->handle =
            cl.CreateImage2D(session.context, flags, &format, size[0], size[1], 0, nullptr, &code);
    } else {
        mirror->handle = cl.CreateImage3D(session.context, flags, &format, size[0], size[1], size[2], 0, 0,
                                          nullptr, &code);
    }
    if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED || code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        code == CL_INVALID_IMAGE_SIZE) {
        mirror_release(mirror);
        session.reply.lacks_feature = code != CL_INVALID_IMAGE_SIZE;
        session_give_up(STATUS_SKIPPED, "the device has no %zu-D images of %s%s at this size (%s)",
                        arg->dimensions, arg->is_normalized ? "normalized " : "", arg->type.name,
                        opencl_error_name(code));
    }
    session_require(code, "creating an image");
}

Mirror mirror_new(const Arg *arg) {
    Mirror mirror = {.place = arg->place,
                     .region = {(size_t)arg->shape[0], (size_t)arg->shape[1], (size_t)arg->shape[2]}};
    size_t size_bytes = (size_t)arg_bytes(arg);
    cl_int code;
    if (arg_is_image(arg)) {
        make_image(&mirror, arg);
    } else if (arg->place == PLACE_SHARED) {
        mirror.backing = plain_buffer(CL_MEM_ALLOC_HOST_PTR, buffer_guarded_bytes(size_bytes));
        mirror.shared = buffer_within(mirror.backing, size_bytes, arg->name);
        mirror.handle = mirror.shared.handle;
        buffer_write_guards(&mirror.shared);
    } else if (arg->place == PLACE_HOST) {
        mirror.host = memory_zeroed(size_bytes, 1);
    } else if (arg->place == PLACE_PINNED) {
        mirror.backing = plain_buffer(CL_MEM_ALLOC_HOST_PTR, size_bytes);
        mirror.host = cl.EnqueueMapBuffer(session.queue, mirror.backing, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                          0, size_bytes, 0, nullptr, nullptr, &code);
        session_require(code, "clEnqueueMapBuffer");
    } else if (text_contains(session.device.platform,
                             "Oclgrind")) { /* guard zones would hide overruns from it */
        mirror.handle = plain_buffer(0, size_bytes);
    }
    return mirror;
}

void mirror_release(Mirror *mirror) {
    if (mirror->place == PLACE_PINNED)
        cl.EnqueueUnmapMemObject(session.queue, mirror->backing, mirror->host, 0, nullptr, nullptr);
    else
        free(mirror->host);
    if (mirror->handle)
        cl.ReleaseMemObject(mirror->handle);
    if (mirror->backing)
        cl.ReleaseMemObject(mirror->backing);
    *mirror = (Mirror){};
}

static const size_t ORIGIN[3];

/* The buffer that holds a mirror's bytes, where one does. */
static Buffer buffer_under(const Mirror *mirror, size_t size_bytes) {
    return (Buffer){.parent = mirror->backing ? mirror->backing : mirror->handle,
                    .offset_bytes = mirror->shared.offset_bytes,
                    .size_bytes = size_bytes};
}

void mirror_push(const Mirror *mirror, const Buffer *from) {
    Buffer under = buffer_under(mirror, from->size_bytes);
    cl_event event;
    if (mirror->host)
        buffer_read(from, 0, from->size_bytes, mirror->host);
    else if (mirror->place == PLACE_IMAGE)
        event_require(cl.EnqueueCopyBufferToImage(session.queue, from->parent, mirror->handle,
                                                  from->offset_bytes, ORIGIN, mirror->region, 0, nullptr,
                                                  &event),
                      &event, "clEnqueueCopyBufferToImage");
    else if (mirror->handle)
        buffer_copy(&under, from);
}

void mirror_pull(const Mirror *mirror, const Buffer *to) {
    Buffer under = buffer_under(mirror, to->size_bytes);
    cl_event event;
    /* Given an offset, Mesa 25.0 writes an image to another place; given a sub-buffer, PoCL crashes. */
    bool takes_sub_buffer = device_is_rusticl(&session.device);
    if (mirror->host)
        buffer_write(to, mirror->host);
    else if (mirror->place == PLACE_IMAGE)
        event_require(cl.EnqueueCopyImageToBuffer(
                          session.queue, mirror->handle, takes_sub_buffer ? to->handle : to->parent, ORIGIN,
                          mirror->region, takes_sub_buffer ? 0 : to->offset_bytes, 0, nullptr, &event),
                      &event, "clEnqueueCopyImageToBuffer");
    else if (mirror->handle)
        buffer_copy(to, &under);
}
