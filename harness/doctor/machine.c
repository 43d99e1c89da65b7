#include "doctor/machine.h"

#include <grp.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "base/system.h"

bool doctor_may_open(const char *path) {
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
            if (!doctor_may_open(files.items[j]))
                doctor_add(
                    doctor,
                    (Diagnosis){doctor_has_gpu(doctor) ? LEVEL_NOTE : LEVEL_PROBLEM, "access", files.items[j],
                                "this user may not read and write it, so the driver cannot use that GPU",
                                access_fix(doctor->arena, files.items[j])});
    }
}

void doctor_examine_load(Doctor *doctor) {
    double load = system_number(system_path(doctor->arena, "/proc/loadavg"));
    if (load >= fmax(1, (double)host_cores() / 4))
        doctor_add(doctor,
                   (Diagnosis){LEVEL_WARNING, "busy", "this machine",
                               arena_format(doctor->arena,
                                            "it is busy, with a load of %.1f on %zu cores, which slows a CPU "
                                            "device and a GPU that shares its memory",
                                            load, host_cores()),
                               "Stop other work (top shows it), and wait a minute."});
}
