#include "opencl/loader.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

#include "base/system.h"
#include "opencl/registry.h"

OpenCL cl;

#if UINTPTR_MAX > 0xFFFFFFFF
#define ANDROID_LIB "lib64"
#else
#define ANDROID_LIB "lib"
#endif

static const char *const library_paths[] = {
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

/* Fills `cl` from the library at `path`, or from the libraries already in the process if `path` is nullptr.
 * Returns nullptr on success, or else the reason. */
static const char *load_library(Arena *arena, const char *path) {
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
                                  path ? path : "the preloaded library", missing)
                   : nullptr;
}

static const char *find_library(Arena *arena) {
    const char *chosen = registry_chosen_library(), *fault;
    if (chosen)
        return (fault = load_library(arena, chosen))
                   ? arena_format(arena, "CLSWEEP_OPENCL_LIBRARY does not load: %s", fault)
                   : nullptr;
    /* A tool such as `oclgrind` preloads its own library, and a driver that is loaded around that library
     * crashes. */
    if (!load_library(arena, nullptr))
        return nullptr;
    const char *faults = "";
    /* A Mali library may be built for graphics only, so the search continues after a library that lacks
     * OpenCL. */
    for (size_t i = 0; i < COUNT_OF(library_paths); i++) {
        const char *path = *library_paths[i] == '/' ? system_path(arena, library_paths[i]) : library_paths[i];
        if (!(fault = load_library(arena, path)))
            return nullptr;
        bool is_absent =
            strstr(fault, path) && (text_contains(fault, "no such file") || strstr(fault, "not found"));
        faults = is_absent ? faults : arena_format(arena, "%s; %s", faults, fault);
    }
    return arena_format(
        arena,
        "there is no OpenCL library%s%s. Install the loader (apt install ocl-icd-libopencl1), or name a "
        "vendor's library in CLSWEEP_OPENCL_LIBRARY",
        *faults ? " that works" : "", faults);
}

const char *opencl_load(Arena *arena) {
    /* A second search could mistake a loaded driver's symbols for preloaded ones. */
    static bool is_loaded;
    const char *fault = is_loaded ? nullptr : find_library(arena);
    is_loaded = !fault;
    return fault;
}
