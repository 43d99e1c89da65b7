#include "opencl/loader.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

OpenCL cl;

#if UINTPTR_MAX > 0xFFFFFFFF
#define ANDROID_LIB "lib64"
#else
#define ANDROID_LIB "lib"
#endif

const char *const opencl_library_places[] = {
    "libOpenCL.so.1",
    "libOpenCL.so",
    "/vendor/" ANDROID_LIB "/libOpenCL.so",
    "/vendor/" ANDROID_LIB "/egl/libGLES_mali.so",
    "/system/vendor/" ANDROID_LIB "/libOpenCL.so",
    "/system/vendor/" ANDROID_LIB "/egl/libGLES_mali.so",
    "libMaliOpenCL.so.1",
    "libmali.so.1",
    "libmali.so",
    "libMali.so",
    "/usr/lib/aarch64-linux-gnu/mali/libmali.so",
    "/usr/lib/arm-linux-gnueabihf/mali-egl/libmali.so",
    "/System/Library/Frameworks/OpenCL.framework/OpenCL",
    NULL,
};

const char *opencl_load(Arena *arena) {
    const char *chosen = getenv("CLSWEEP_OPENCL_LIBRARY");
    void *library = NULL;
    if (chosen && *chosen && !(library = dlopen(chosen, RTLD_NOW)))
        return arena_format(arena, "CLSWEEP_OPENCL_LIBRARY does not load: %s", dlerror());
    for (const char *const *place = opencl_library_places; *place && !library; place++)
        library = dlopen(*place, RTLD_NOW);
    if (!library)
        return "there is no OpenCL library. Install the loader (apt install ocl-icd-libopencl1), or name a "
               "vendor's library in CLSWEEP_OPENCL_LIBRARY";
    const char *missing = NULL;
#define FIND(name) *(void **)&cl.name = dlsym(library, "cl" #name);
#define REQUIRE(name) missing = cl.name ? missing : "cl" #name;
    OPENCL_1_1_CALLS(FIND)
    OPENCL_1_2_CALLS(FIND)
    OPENCL_1_1_CALLS(REQUIRE)
    return missing ? arena_format(arena, "the OpenCL library lacks %s; clsweep needs OpenCL 1.1", missing)
                   : NULL;
}
