/* What the system's own files say: device files, Mali's kernel driver, and the load. */
#include <ctype.h>
#include <grp.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "base/system.h"
#include "doctor/doctor.h"

enum { OUT_OF_HOST_MEMORY = -6 }; /* Mali's answer where it cannot open its device file */

static bool may_use(const char *path) {
    return access(path, R_OK | W_OK) == 0;
}

static const char *access_fix(Arena *arena, const char *path) {
    struct stat facts;
    const struct group *group = stat(path, &facts) == 0 && facts.st_gid && (facts.st_mode & S_IWGRP)
                                    ? getgrgid(facts.st_gid)
                                    : nullptr;
    if (group)
        return arena_format(arena, "sudo usermod -aG %s $USER, then log in again.", group->gr_name);
    return arena_format(
        arena,
        "Add the udev rule KERNEL==\"%s\", GROUP=\"video\", MODE=\"0660\", and join that group: sudo "
        "usermod -aG video $USER, then log in again.",
        path_stem(arena, path));
}

void doctor_examine_access(Doctor *doctor) {
    static const char *const patterns[] = {"/dev/mali[0-9]*", "/dev/dri/renderD*", "/dev/kfd",
                                           "/dev/nvidiactl"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        Strings files = system_find(doctor->arena, patterns[i]);
        for (size_t j = 0; j < files.count; j++)
            if (!may_use(files.items[j]))
                doctor_add(doctor, (Symptom){doctor_has_gpu(doctor) ? LEVEL_NOTE : LEVEL_PROBLEM, "access",
                                             files.items[j],
                                             "this user may not read and write it, so its GPU stays hidden",
                                             access_fix(doctor->arena, files.items[j])});
    }
}

/* Arm's library holds its driver version, such as "v1.r18p0-01rel0"; newer releases are named "g6p0". */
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
    Symptom symptom = {
        LEVEL_PROBLEM, "mali-kernel", library, "it gives no device, since there is no /dev/mali0",
        "Load Arm's kernel driver (sudo modprobe mali_kbase); in a container, pass /dev/mali0 in."};
    if (nodes.count && !may_use(nodes.items[0]))
        return; /* doctor_examine_access says so */
    if (!nodes.count && system_find(arena, "/sys/module/pan[ft][rh]o*").count) {
        symptom.cause = "it needs Arm's kernel driver, but the open one (Panfrost or Panthor) is loaded";
        symptom.fix = "Install Mesa's OpenCL (apt install mesa-opencl-icd) and set RUSTICL_ENABLE=panfrost, "
                      "or boot the "
                      "vendor's kernel.";
    } else if (nodes.count) {
        symptom.check = "mali-mismatch";
        symptom.cause = arena_format(
            arena,
            "it gives no device, most likely since it does not match the kernel driver or the GPU: the "
            "library "
            "is %s, and the kernel driver is %s%s",
            release_in_library(arena, library), kernel ? kernel : "of unknown release",
            error == OUT_OF_HOST_MEMORY
                ? ". Its error, -6, may also mean that a security policy keeps it from /dev/mali0"
                : "");
        symptom.fix = "Install the libmali that is built for this GPU and for the kernel driver's release "
                      "(DDK); dmesg | grep -i mali names both.";
    }
    doctor_add(doctor, symptom);
}

void doctor_examine_load(Doctor *doctor) {
    double load = system_number(system_path(doctor->arena, "/proc/loadavg"));
    if (load >= fmax(1, (double)host_cores() / 4))
        doctor_add(doctor,
                   (Symptom){LEVEL_WARNING, "busy", "this machine",
                             arena_format(doctor->arena,
                                          "it is busy, with a load of %.1f on %zu cores, which slows a CPU "
                                          "device and a GPU that shares its memory",
                                          load, host_cores()),
                             "Stop other work (top shows it), and wait a minute."});
}
