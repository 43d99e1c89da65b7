/* Answers the queries about a simulated board's platform and devices. All its devices run on PoCL's one
 * device. */
#include "board.h"

#include <stdlib.h>
#include <string.h>

static const Board boards[] = {
    {"t628", "Mali-T628 (simulated)", "OpenCL 1.1 simulated", "OpenCL C 1.1", {4, 2}, 256, 256, true, true},
    {"g52", "Mali-G52 (simulated)", "OpenCL 2.1 simulated", "OpenCL C 1.2", {2, 0}, 384, 1024, false, false},
};

static cl_icd_dispatch next;
static const Board *board;
static cl_device_id first_device;
static void *second_device[8]; /* only its address is used, as a handle */

static cl_device_id real_device(cl_device_id device) {
    return device == (cl_device_id)second_device ? first_device : device;
}

static cl_int answer_text(Answer answer, const char *text) {
    return layer_answer(answer, text, strlen(text) + 1);
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                            size_t *size) {
    const char *text = name == CL_PLATFORM_NAME      ? "ARM Platform (simulated)"
                       : name == CL_PLATFORM_VENDOR  ? "simulated ARM"
                       : name == CL_PLATFORM_VERSION ? board->version
                                                     : nullptr;
    return text ? answer_text((Answer){room, value, size}, text)
                : next.clGetPlatformInfo(platform, name, room, value, size);
}

static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                         cl_uint *count) {
    cl_int code = type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)
                      ? next.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first_device, nullptr)
                      : CL_DEVICE_NOT_FOUND;
    cl_uint found = code != CL_SUCCESS ? 0 : board->units[1] ? 2 : 1;
    for (cl_uint i = 0; devices && i < found && i < room; i++)
        devices[i] = i ? (cl_device_id)second_device : first_device;
    if (count)
        *count = found;
    return code;
}

/* The extensions of a Mali that PoCL also has. PoCL lacks fp16. */
#define EXTENSIONS                                                                                   \
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "                         \
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics " \
    "cl_khr_int64_extended_atomics cl_khr_byte_addressable_store cl_khr_3d_image_writes"

static const char *device_text(cl_device_info name) {
    switch (name) {
    case CL_DEVICE_NAME:
        return board->name;
    case CL_DEVICE_VENDOR:
        return "simulated ARM";
    case CL_DRIVER_VERSION:
        return "simulated on PoCL";
    case CL_DEVICE_VERSION:
        return board->version;
    case CL_DEVICE_OPENCL_C_VERSION:
        return board->c_version;
    case CL_DEVICE_EXTENSIONS:
        return board->has_fp64 ? EXTENSIONS " cl_khr_fp64" : EXTENSIONS;
    default:
        return nullptr;
    }
}

static cl_int board_info(cl_device_id device, cl_device_info name, Answer answer) {
#define FACT(query, type, ...) {query, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})}
    size_t group = board->most_group_size;
    const struct {
        cl_device_info name;
        const void *value;
        size_t size_bytes;
    } facts[] = {
        FACT(CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
        FACT(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, board->units[device != real_device(device)]),
        FACT(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, 600),
        FACT(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, group),
        FACT(CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, group, group, group),
        FACT(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_uint, 4),
        FACT(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, (cl_ulong)BOARD_MIB << 20),
        FACT(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, board->most_allocation_mib << 20),
        FACT(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong, 128 << 10),
        FACT(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, 64 << 10),
        FACT(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, 32 << 10),
        FACT(CL_DEVICE_LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_GLOBAL),
        FACT(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, CL_TRUE),
        FACT(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t, 1000),
        FACT(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, BOARD_IMAGE_PIXELS),
    };
    if (board->is_1_1 && name > CL_DEVICE_OPENCL_C_VERSION)
        return CL_INVALID_VALUE;
    if (device_text(name))
        return answer_text(answer, device_text(name));
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i].name == name)
            return layer_answer(answer, facts[i].value, facts[i].size_bytes);
    return next.clGetDeviceInfo(real_device(device), name, answer.room_bytes, answer.value,
                                answer.size_bytes);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size) {
    Answer answer = {room, value, size};
    char *given, *end;
    if (name == strtoul(layer_text("LAYER_INFO"), &given, 0) && *given++ == ':') {
        cl_ulong number = strtoul(given, &end, 0);
        size_t size_bytes = 0;
        next.clGetDeviceInfo(real_device(device), name, 0, nullptr, &size_bytes);
        return *end ? answer_text(answer, given) : layer_answer(answer, &number, size_bytes);
    }
    if (name == CL_DRIVER_VERSION && *layer_text("LAYER_DRIVER"))
        return answer_text(answer, layer_text("LAYER_DRIVER"));
    return board ? board_info(device, name, answer) : next.clGetDeviceInfo(device, name, room, value, size);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *code) {
    (void)count, (void)devices;
    return next.clCreateContext(properties, 1, &first_device, notify, data, code);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code) {
    return next.clCreateCommandQueue(context, real_device(device), properties, code);
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *sizes, const unsigned char **binaries, cl_int *status,
                              cl_int *code) {
    (void)count, (void)devices;
    return next.clCreateProgramWithBinary(context, 1, &first_device, sizes, binaries, status, code);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
    (void)count, (void)devices;
    return next.clBuildProgram(program, 1, &first_device, options, notify, data);
}

static cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t room,
                         void *value, size_t *size) {
    return next.clGetProgramBuildInfo(program, real_device(device), name, room, value, size);
}

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                         void *value, size_t *size) {
    return next.clGetKernelWorkGroupInfo(kernel, real_device(device), name, room, value, size);
}

void board_install(cl_icd_dispatch *table) {
    next = *table;
    table->clGetDeviceInfo = device_info;
    if (!*layer_text("LAYER_BOARD"))
        return;
    for (size_t i = 0; i < COUNT_OF(boards); i++)
        board = strcmp(boards[i].key, layer_text("LAYER_BOARD")) ? board : &boards[i];
    if (!board)
        layer_refuse("LAYER_BOARD");
    table->clGetPlatformInfo = platform_info;
    table->clGetDeviceIDs = device_ids;
    table->clCreateContext = create_context;
    table->clCreateCommandQueue = create_queue;
    table->clCreateProgramWithBinary = from_binary;
    table->clBuildProgram = build;
    table->clGetProgramBuildInfo = build_info;
    table->clGetKernelWorkGroupInfo = group_info;
    limits_install(table, board);
}
