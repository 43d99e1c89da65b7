/* Opens the OpenCL library at run time, so that a machine without one can still read results. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl.h>

#include "base/memory.h"

// clang-format off
#define OPENCL_1_1_CALLS(X) \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) \
    X(CreateCommandQueue) X(CreateBuffer) X(CreateSubBuffer) X(CreateImage2D) X(CreateImage3D) \
    X(ReleaseMemObject) X(CreateSampler) X(CreateProgramWithSource) \
    X(CreateProgramWithBinary) X(BuildProgram) X(GetProgramInfo) X(GetProgramBuildInfo) X(ReleaseProgram) \
    X(CreateKernelsInProgram) X(GetKernelInfo) X(GetKernelWorkGroupInfo) X(SetKernelArg) X(ReleaseKernel) \
    X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueWriteBuffer) X(EnqueueCopyBuffer) \
    X(EnqueueCopyBufferToImage) X(EnqueueCopyImageToBuffer) X(EnqueueMapBuffer) X(EnqueueUnmapMemObject) \
    X(WaitForEvents) X(GetEventInfo) X(GetEventProfilingInfo) X(ReleaseEvent) X(Flush) X(Finish)
/* Only for devices of version 1.2 or later; an older library lacks them. */
#define OPENCL_1_2_CALLS(X) X(CreateImage) X(GetKernelArgInfo)
// clang-format on

/* cl.Finish is clFinish, and so on. */
typedef struct {
#define OPENCL_MEMBER(name) typeof(cl##name) *(name);
    OPENCL_1_1_CALLS(OPENCL_MEMBER)
    OPENCL_1_2_CALLS(OPENCL_MEMBER)
} OpenCL;
extern OpenCL cl;

/* Fills `cl` from the library that $CLSWEEP_OPENCL_LIBRARY names. Without that variable it tries a preloaded
 * library, the ICD loader, and then vendors' libraries in their usual places on Android and on boards.
 * Returns nullptr on success, or else the reason. */
[[nodiscard]] const char *opencl_load(Arena *arena);
