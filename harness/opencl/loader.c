#include "opencl/loader.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "opencl/absence.h"

OpenCL cl;

#if UINTPTR_MAX > 0xFFFFFFFF
#define ANDROID_LIB "lib64"
#else
#define ANDROID_LIB "lib"
#endif

static const char *const places[] = {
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
};

/* Fills `cl` from one library, or with nullptr from what the process was started with. Returns nullptr, or
 * why it could not. */
static const char *load(Arena *arena, const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        return arena_text(arena, dlerror());
    const char *missing = nullptr;
#define FIND(name) *(void **)&cl.name = dlsym(library, "cl" #name);
#define REQUIRE(name) missing = missing || cl.name ? missing : "cl" #name;
    OPENCL_1_1_CALLS(FIND)
    OPENCL_1_2_CALLS(FIND)
    OPENCL_1_1_CALLS(REQUIRE)
    return missing ? arena_format(arena, "%s lacks %s, and clsweep needs OpenCL 1.1",
                                  path ? path : "what is preloaded", missing)
                   : nullptr;
}

static const char *search(Arena *arena) {
    const char *chosen = getenv("CLSWEEP_OPENCL_LIBRARY"), *fault;
    if (chosen && *chosen)
        return (fault = load(arena, chosen))
                   ? arena_format(arena, ABSENCE_BAD_CHOICE " does not load: %s", fault)
                   : nullptr;
    /* A tool such as `oclgrind` preloads a library, and crashes a driver that is loaded past it. */
    if (!load(arena, nullptr))
        return nullptr;
    const char *faults = "";
    /* A Mali library may be built for graphics alone, so the search goes on past one that is of no use. */
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = *places[i] == '/' ? system_path(arena, places[i]) : places[i];
        if (!(fault = load(arena, path)))
            return nullptr;
        bool is_absent =
            strstr(fault, path) && (text_contains(fault, "no such file") || strstr(fault, "not found"));
        faults = is_absent ? faults : arena_format(arena, "%s; %s", faults, fault);
    }
    return arena_format(arena,
                        ABSENCE_NO_LIBRARY
                        "%s%s. Install the loader (apt install ocl-icd-libopencl1), or name a "
                        "vendor's library in CLSWEEP_OPENCL_LIBRARY",
                        *faults ? " that works" : "", faults);
}

const char *opencl_load(Arena *arena) {
    static bool is_loaded; /* a second search could take a loaded driver's own symbols for preloaded ones */
    const char *fault = is_loaded ? nullptr : search(arena);
    is_loaded = !fault;
    return fault;
}
