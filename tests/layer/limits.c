/* Enforces a board's limits on memory, work-group sizes, images and the OpenCL C version. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "board.h"

static constexpr int SYSTEM_MIB = 192;
static constexpr int LEAST_LIMIT = 64;

static cl_icd_dispatch next;
static const Board *board;

/* PoCL's buffers are in the process's own memory, so that memory stands for all that a board's RAM would
 * hold. */
static bool has_room_for(size_t more_bytes) {
    static int statm = -1;
    char text[128] = "", *at = text;
    if (statm < 0)
        statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (pread(statm, text, sizeof text - 1, 0) <= 0)
        abort();
    strtod(at, &at);
    double resident_pages = strtod(at, &at), file_pages = strtod(at, &at);
    double mib =
        ((resident_pages - file_pages) * (double)sysconf(_SC_PAGESIZE) + (double)more_bytes) / 0x1p20;
    if (mib > BOARD_MIB - SYSTEM_MIB)
        layer_log("out-of-memory %.0f MiB", mib);
    return mib <= BOARD_MIB - SYSTEM_MIB;
}

static cl_mem refuse(cl_int *code, cl_int reason) {
    if (code)
        *code = reason;
    return nullptr;
}

/* Fills the buffer at once, so that its memory is counted at once and no kernel pays for its page faults. */
static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code) {
    if (!size || size > board->most_allocation_mib << 20)
        return refuse(code, CL_INVALID_BUFFER_SIZE);
    if (!has_room_for(size))
        return refuse(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    if (host)
        return next.clCreateBuffer(context, flags, size, host, code);
    void *zeros = calloc(size, 1);
    cl_mem buffer = next.clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, zeros, code);
    free(zeros);
    return buffer;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *code) {
    if (shape->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER && shape->image_width > BOARD_IMAGE_PIXELS)
        return refuse(code, CL_INVALID_IMAGE_SIZE);
    return next.clCreateImage(context, flags, format, shape, host, code);
}

/* On a real board, a kernel's work-group limit depends on its registers. Here a hash of its name chooses all,
 * half or a quarter of the device's limit. */
static size_t limit_of(cl_kernel kernel) {
    char name[128] = "";
    unsigned hash = 0;
    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
    for (const char *at = name; *at; at++)
        hash = hash * 31 + (unsigned char)*at;
    return (size_t)layer_number("LAYER_KERNEL_LIMIT", (double)(board->most_group_size >> hash % 3));
}

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                         void *value, size_t *size) {
    if (name == CL_KERNEL_WORK_GROUP_SIZE)
        return layer_answer((Answer){room, value, size}, &(size_t){limit_of(kernel)}, sizeof(size_t));
    return next.clGetKernelWorkGroupInfo(kernel, device, name, room, value, size);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                     cl_event *event) {
    size_t limit = limit_of(kernel), chosen[3] = {limit < LEAST_LIMIT ? limit : LEAST_LIMIT, 1, 1}, items = 1;
    while (global[0] % chosen[0])
        chosen[0]--;
    local = local ? local : chosen;
    for (cl_uint d = 0; d < dimensions && d < 3; d++)
        items *= local[d];
    if (items > limit)
        return items > board->most_group_size ? CL_INVALID_WORK_GROUP_SIZE : CL_OUT_OF_RESOURCES;
    if (!has_room_for(0))
        raise(SIGKILL);
    return next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count, waits,
                                       event);
}

static cl_program without_fp64(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                               cl_int *code) {
#define BAN(type) "#define " type " this_device_has_no_fp64\n"
    const char *both[] = {"#undef cl_khr_fp64\n" BAN("double") BAN("double2") BAN("double3") BAN("double4")
                              BAN("double8") BAN("double16") "#line 1\n",
                          *texts};
    if (count != 1)
        abort();
    return next.clCreateProgramWithSource(context, 2, both, (size_t[]){0, lengths ? *lengths : 0}, code);
}

static cl_int build_1_1(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                        void (*notify)(cl_program, void *), void *data) {
    char all[16384];
    snprintf(all, sizeof all, "%s -cl-std=CL1.1", options ? options : "");
    if (strstr(all, "-cl-kernel-arg-info") || strstr(all, "-cl-std=CL1.2") || strstr(all, "-cl-std=CL2"))
        return CL_INVALID_BUILD_OPTIONS;
    return next.clBuildProgram(program, count, devices, all, notify, data);
}

[[noreturn]] static void too_new(void) {
    fputs("layer: a call of OpenCL 1.2 or later, on a driver of 1.1\n", stderr);
    abort();
}

void limits_install(cl_icd_dispatch *table, const Board *chosen) {
    board = chosen;
    next = *table;
    table->clCreateBuffer = create_buffer;
    table->clCreateImage = create_image;
    table->clGetKernelWorkGroupInfo = group_info;
    table->clEnqueueNDRangeKernel = launch;
    if (!board->has_fp64)
        table->clCreateProgramWithSource = without_fp64;
    if (!board->is_1_1)
        return;
    table->clBuildProgram = build_1_1;
    void (*stop)(void) = too_new;
    for (size_t at = offsetof(cl_icd_dispatch, clCreateSubDevices); at < sizeof *table; at += sizeof stop)
        memcpy((char *)table + at, (const void *)&stop, sizeof stop);
}
