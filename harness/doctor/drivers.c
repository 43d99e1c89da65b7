#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "doctor/doctor.h"
#include "opencl/absence.h"
#include "opencl/registry.h"
#include "supervisor/probe.h"

static const struct {
    const char *reason, *check, *fix;
} cures[] = {
    {ABSENCE_NO_LIBRARY, "loader", nullptr}, /* its reason has the fix */
    {ABSENCE_BAD_CHOICE, "loader", "Name a library for this machine's architecture in it, or unset it."},
    {ABSENCE_UNLOADABLE, "library",
     "Install what the message names, or the driver again; if the driver is gone, remove its .icd file."},
    {ABSENCE_UNSUPPORTED, "unsupported", "Try a newer driver, or another for the same hardware."},
    {ABSENCE_CRASHED, "crash", "Update that driver, or remove its .icd file. The other drivers still work."},
    {ABSENCE_HUNG, "hang",
     "Update that driver, or remove its .icd file. If it is only slow, CLSWEEP_LISTING_TIMEOUT allows more "
     "seconds."},
    {"", "listing", "Check that the driver matches its kernel module; dmesg often says why."},
};

static const struct {
    const char *pattern, *word,
        *device; /* `word` is in its registration, and `device` in its device's names */
} vendors[] = {
    {"lib*[mM]ali*.so*", "mali", "mali"},
    {"libnvidia-opencl.so.1", "nvidia", "nvidia"},
    {"libamdocl*.so*", "amdocl", "AMD Accelerated"},
    {"libigdrcl.so", "igdrcl", "graphics"},
};

static const char *const library_folders[] = {"/usr/lib",
                                              "/usr/lib64",
                                              "/usr/lib/*-linux-*",
                                              "/usr/lib/*-linux-*/*mali*",
                                              "/usr/lib/*-linux-*/intel-opencl",
                                              "/usr/lib/mali*",
                                              "/usr/local/lib",
                                              "/opt/rocm*/lib",
                                              "/vendor/lib*/egl"};

static void explain_empty_platform(Doctor *doctor, const char *name) {
    bool has_hardware = system_find(doctor->arena, "/dev/dri/renderD*").count;
    const char *enabled = getenv("RUSTICL_ENABLE");
    Symptom symptom = {doctor->inventory.devices.count ? LEVEL_NOTE : LEVEL_PROBLEM, "platform", name,
                       "this platform has no devices: it found no hardware that it drives and may open",
                       "If its hardware is here, load the kernel driver and, in a container, pass the device "
                       "files in. Otherwise it does no harm."};
    if (text_contains(name, "rusticl")) {
        symptom.check = "rusticl";
        symptom.level = has_hardware && !doctor_has_gpu(doctor) ? LEVEL_PROBLEM : symptom.level;
        symptom.cause = enabled && *enabled
                            ? arena_format(doctor->arena, "RUSTICL_ENABLE=%s enables no device here", enabled)
                            : "it has no devices, since RUSTICL_ENABLE is not set";
        symptom.fix =
            "Set RUSTICL_ENABLE to Mesa's driver for the GPU: panfrost (Mali), iris (Intel), radeonsi "
            "(AMD), or llvmpipe for the CPU.";
    }
    doctor_add(doctor, symptom);
}

static void explain_absence(Doctor *doctor, const Absence *absence) {
    size_t i = 0;
    if (text_equal(absence->reason, ABSENCE_EMPTY)) {
        explain_empty_platform(doctor, absence->name);
        return;
    }
    while (!text_starts_with(absence->reason, cures[i].reason))
        i++;
    doctor_add(doctor,
               (Symptom){LEVEL_PROBLEM, cures[i].check, absence->name, absence->reason, cures[i].fix});
}

static bool is_mali(const char *library) {
    const char *slash = strrchr(library, '/');
    return text_contains(slash ? slash : library, "mali");
}

/* The loader drops a driver that offers no platform, so only listing it alone shows that. */
static void examine_registration(Doctor *doctor, Registration driver) {
    size_t length = strlen(driver.library);
    if (!length || isspace((unsigned char)driver.library[length - 1]) ||
        driver.library != text_without_mark(driver.library)) {
        doctor_add(doctor,
                   (Symptom){LEVEL_PROBLEM, "icd", driver.file,
                             length ? "it has a carriage return, a blank or a byte-order mark, which the "
                                      "loader takes as part of the library's name"
                                    : "it is missing, empty or cannot be read",
                             "Write the library's name in it alone, with echo, and let all users read it."});
        return;
    }
    for (size_t i = 0; i < doctor->inventory.absence_count; i++)
        if (text_equal(doctor->inventory.absences[i].name, driver.library))
            return;
    Inventory alone = probe_driver(doctor->arena, driver.library);
    if (!alone.devices.count && is_mali(driver.library))
        doctor_examine_mali(doctor, driver.library, alone.absence_count ? alone.absences->error : 0);
    else if (!alone.platform_count)
        doctor_add(doctor,
                   (Symptom){doctor_has_gpu(doctor) ? LEVEL_NOTE : LEVEL_PROBLEM, "no-platform",
                             driver.library, "it loads, but offers no platform",
                             "Load its kernel module, in the same version as the library, and check that "
                             "its hardware is here; else remove its .icd file."});
    else if (alone.devices.count && !doctor_has_device(doctor, alone.devices.items->platform))
        doctor_add(doctor, (Symptom){LEVEL_PROBLEM, "conflict", driver.library,
                                     "it works alone, but not beside the other drivers",
                                     arena_format(doctor->arena, "Use it alone: OCL_ICD_VENDORS=%s",
                                                  driver.library)});
}

const char *doctor_find_library(Arena *arena, const char *pattern) {
    for (size_t i = 0; i < COUNT_OF(library_folders); i++) {
        Strings found = system_find(arena, arena_format(arena, "%s/%s", library_folders[i], pattern));
        if (found.count)
            return found.items[0];
    }
    return nullptr;
}

static void look_for_unregistered(Doctor *doctor, Registry registry) {
    Arena *arena = doctor->arena;
    const char *chosen = getenv("OCL_ICD_VENDORS");
    for (size_t v = 0; v < COUNT_OF(vendors); v++) {
        bool is_known = doctor_has_device(doctor, vendors[v].device);
        for (size_t i = 0; i < registry.count; i++)
            is_known |= text_contains(registry.items[i].library, vendors[v].word);
        const char *library = is_known ? nullptr : doctor_find_library(arena, vendors[v].pattern);
        if (!library)
            continue;
        doctor_add(
            doctor,
            (Symptom){LEVEL_PROBLEM, "unregistered", library,
                      chosen && *chosen
                          ? arena_format(arena,
                                         "it is installed, but no .icd file in OCL_ICD_VENDORS=%s names it",
                                         chosen)
                          : "it is installed, but no .icd file names it",
                      arena_format(
                          arena, "%secho %s | sudo tee " REGISTRY_FOLDER "/%s.icd%s",
                          chosen && *chosen ? "Unset OCL_ICD_VENDORS; if that is not enough: " : "", library,
                          vendors[v].word,
                          is_mali(library)
                              ? arena_format(arena, " (or, without root: CLSWEEP_OPENCL_LIBRARY=%s)", library)
                              : "")});
    }
}

void doctor_examine_drivers(Doctor *doctor) {
    Inventory all = doctor->inventory;
    Registry registry = registry_read(doctor->arena);
    const char *chosen = getenv("CLSWEEP_OPENCL_LIBRARY");
    bool has_library = true;
    size_t known = doctor->symptom_count;
    for (size_t i = 0; i < all.absence_count; i++) {
        explain_absence(doctor, &all.absences[i]);
        has_library &= !text_equal(doctor->symptoms[doctor->symptom_count - 1].check, "loader");
    }
    for (size_t i = 0; has_library && i < registry.count; i++)
        examine_registration(doctor, registry.items[i]);
    if (!chosen || !*chosen)
        look_for_unregistered(doctor, registry);
    else if (has_library && !all.devices.count && is_mali(chosen))
        doctor_examine_mali(doctor, chosen, all.absence_count ? all.absences->error : 0);
    if (!all.devices.count && doctor->symptom_count == known)
        doctor_add(doctor,
                   (Symptom){LEVEL_PROBLEM, "no-driver", "OpenCL", "no driver offers a platform",
                             "Install the GPU vendor's OpenCL driver, or PoCL for the CPU (apt install "
                             "pocl-opencl-icd)."});
}
