/* A driver that offers no device. The define FAULT says what it does:
 * 0 a platform with no devices, 1 crashes, 2 hangs, 3 no platform, 4 answers -6 when asked for devices. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef NAME
#define NAME "Fake"
#endif
#ifndef FAULT
#define FAULT 0
#endif

/* As in Arm's libraries. */
const char fake_version[] = "OpenCL 1.2 v1.r14p0-01rel0.git(0000000)";

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                            size_t *size) {
    const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : name == CL_PLATFORM_VERSION  ? fake_version
                                                      : NAME;
    (void)platform;
    if (value && room > strlen(text))
        memcpy(value, text, strlen(text) + 1);
    if (size)
        *size = strlen(text) + 1;
    return CL_SUCCESS;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is OpenCL's
static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                         cl_uint *count) {
    (void)platform, (void)type, (void)room, (void)devices;
    if (count)
        *count = 0;
    return FAULT == 4 ? CL_OUT_OF_HOST_MEMORY : CL_DEVICE_NOT_FOUND;
}

static cl_int platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    static cl_icd_dispatch table = {.clGetPlatformInfo = platform_info, .clGetDeviceIDs = device_ids};
    static cl_icd_dispatch *platform = &table;
    if (FAULT == 1)
        abort();
    while (FAULT == 2)
        pause();
    if (count)
        *count = FAULT != 3;
    if (room)
        *platforms = (cl_platform_id)&platform;
    return FAULT == 3 ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *func_name) {
    return !strcmp(func_name, "clIcdGetPlatformIDsKHR") ? (void *)platform_ids
           : !strcmp(func_name, "clGetPlatformInfo")    ? (void *)platform_info
                                                        : NULL;
}
