#include "doctor/mali.h"

#include <ctype.h>
#include <string.h>

#include "base/files.h"
#include "base/system.h"
#include "doctor/machine.h"

static constexpr int OUT_OF_HOST_MEMORY = -6; /* Mali's error if it cannot open its device file */

/* Finds the driver's release in Arm's library, which contains a string such as "v1.r18p0-01rel0". Newer
 * releases have names like "g6p0". */
static const char *release_in_library(Arena *arena, const char *library) {
    const char *path = strchr(library, '/') ? library : doctor_find_library(arena, library),
               *release = nullptr;
    Mapping file = path ? file_map(path) : (Mapping){};
    const char *bytes = file.bytes;
    for (size_t i = 0; bytes && !release && i + 16 < file.size_bytes; i++)
        if (!memcmp(bytes + i, "v1.", 3) && (bytes[i + 3] == 'r' || bytes[i + 3] == 'g') &&
            isdigit((unsigned char)bytes[i + 4]))
            release = text_split(arena, arena_bytes(arena, bytes + i + 3, 12), "-. ").items[0];
    if (bytes)
        file_unmap(file);
    return release ? release : "of unknown release";
}

void doctor_examine_mali(Doctor *doctor, const char *library, int64_t error) {
    Arena *arena = doctor->arena;
    Strings nodes = system_find(arena, "/dev/mali[0-9]*"),
            modules = system_find(arena, "/sys/module/*_kbase/version");
    const char *kernel = modules.count ? system_line(arena, modules.items[0]) : nullptr;
    Diagnosis diagnosis = {
        LEVEL_PROBLEM, "mali-kernel", library, "it offers no device, since there is no /dev/mali0",
        "Load Arm's kernel driver (sudo modprobe mali_kbase); in a container, pass /dev/mali0 in."};
    if (nodes.count && !doctor_may_open(nodes.items[0]))
        return; /* doctor_examine_access reports that */
    if (!nodes.count && system_find(arena, "/sys/module/pan[ft][rh]o*").count) {
        diagnosis.cause = "it needs Arm's kernel driver, but the open one (Panfrost or Panthor) is loaded";
        diagnosis.fix = "Install Mesa's OpenCL (apt install mesa-opencl-icd) and set "
                        "RUSTICL_ENABLE=panfrost, or boot the vendor's kernel.";
    } else if (nodes.count) {
        diagnosis.check = "mali-mismatch";
        diagnosis.cause = arena_format(
            arena,
            "it offers no device, most likely since it does not match the kernel driver or the GPU: the "
            "library is %s, and the kernel driver is %s%s",
            release_in_library(arena, library), kernel ? kernel : "of unknown release",
            error == OUT_OF_HOST_MEMORY
                ? ". Its error, -6, may also mean that a security policy keeps it from /dev/mali0"
                : "");
        diagnosis.fix = "Install the libmali that is built for this GPU and for the kernel driver's release "
                        "(DDK); dmesg | grep -i mali names both.";
    }
    doctor_add(doctor, diagnosis);
}
