#include "doctor/drivers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "doctor/mali.h"
#include "opencl/registry.h"
#include "supervisor/probe.h"

static const struct {
    const char *check, *fix;
} fixes[DRIVER_ISSUE_KINDS] = {
    [DRIVER_NO_LIBRARY] = {"loader", nullptr}, /* the issue's reason includes the fix */
    [DRIVER_BAD_LIBRARY_VARIABLE] =
        {"loader", "Set CLSWEEP_OPENCL_LIBRARY to a library for this machine's architecture, or unset it."},
    [DRIVER_DOES_NOT_LOAD] = {"library", "Install the missing library, or reinstall the driver. If the "
                                         "driver was removed, delete its .icd file."},
    [DRIVER_UNSUPPORTED_DEVICE] = {"unsupported",
                                   "Try a newer driver, or another driver for the same hardware."},
    [DRIVER_CRASHED] = {"crash",
                        "Update that driver, or remove its .icd file. The other drivers still work."},
    [DRIVER_HUNG] = {"hang", "Update that driver, or remove its .icd file. If it is only slow, "
                             "CLSWEEP_LISTING_TIMEOUT allows more seconds."},
    [DRIVER_QUERY_FAILED] = {"listing",
                             "Check that the driver matches its kernel module; dmesg often says why."},
};

static const struct {
    const char *pattern; /* matches the library's file name */
    const char *word;    /* is in the library's name in an .icd file */
    const char *device;  /* is in the name, platform or vendor of its devices */
} vendors[] = {
    {"lib*[mM]ali*.so*", "mali", "mali"},
    {"libnvidia-opencl.so.1", "nvidia", "nvidia"},
    {"libamdocl*.so*", "amdocl", "AMD Accelerated"},
    {"libigdrcl.so", "igdrcl", "graphics"},
};

static void explain_empty_platform(Doctor *doctor, const char *name) {
    bool has_hardware = system_find(doctor->arena, "/dev/dri/renderD*").count;
    const char *enabled = getenv("RUSTICL_ENABLE");
    Diagnosis diagnosis = {
        doctor->inventory.devices.count ? LEVEL_NOTE : LEVEL_PROBLEM, "platform", name,
        "this platform has no devices: it found no supported hardware that this user may open",
        "If its hardware is here, load the kernel driver and, in a container, pass the device "
        "files in. Otherwise it does no harm."};
    if (text_contains(name, "rusticl")) {
        diagnosis.check = "rusticl";
        diagnosis.level = has_hardware && !doctor_has_gpu(doctor) ? LEVEL_PROBLEM : diagnosis.level;
        diagnosis.cause =
            enabled && *enabled
                ? arena_format(doctor->arena, "RUSTICL_ENABLE=%s enables no device here", enabled)
                : "it has no devices, since RUSTICL_ENABLE is not set";
        diagnosis.fix =
            "Set RUSTICL_ENABLE to Mesa's driver for the GPU: panfrost (Mali), iris (Intel), radeonsi "
            "(AMD), or llvmpipe for the CPU.";
    }
    doctor_add(doctor, diagnosis);
}

static void explain_issue(Doctor *doctor, const DriverIssue *issue) {
    if (issue->kind == DRIVER_NO_DEVICES) {
        explain_empty_platform(doctor, issue->name);
        return;
    }

    doctor_add(doctor, (Diagnosis){LEVEL_PROBLEM, fixes[issue->kind].check, issue->name, issue->reason,
                                   fixes[issue->kind].fix});
}

static bool is_mali(const char *library) {
    const char *slash = strrchr(library, '/');
    return text_contains(slash ? slash : library, "mali");
}

/* The loader silently drops a driver that offers no platform, which only listing that driver alone
 * reveals. */
static void examine_registration(Doctor *doctor, Registration driver) {
    size_t length = strlen(driver.library);
    if (!length || isspace((unsigned char)driver.library[length - 1]) ||
        driver.library != text_without_mark(driver.library)) {
        doctor_add(doctor,
                   (Diagnosis){LEVEL_PROBLEM, "icd", driver.file,
                               length ? "it has a carriage return, a blank or a byte-order mark, which the "
                                        "loader takes as part of the library's name"
                                      : "it is missing, empty or cannot be read",
                               "Rewrite the file with echo so that it holds only the library's name, and "
                               "make it readable by all users."});
        return;
    }
    for (size_t i = 0; i < doctor->inventory.issue_count; i++)
        if (text_equal(doctor->inventory.issues[i].name, driver.library))
            return;
    Inventory alone = probe_driver(doctor->arena, driver.library);
    if (!alone.devices.count && is_mali(driver.library))
        doctor_examine_mali(doctor, driver.library, alone.issue_count ? alone.issues->error : 0);
    else if (!alone.platform_count)
        doctor_add(doctor,
                   (Diagnosis){doctor_has_gpu(doctor) ? LEVEL_NOTE : LEVEL_PROBLEM, "no-platform",
                               driver.library, "it loads, but offers no platform",
                               "Load its kernel module, in the same version as the library, and check that "
                               "its hardware is here; else remove its .icd file."});
    else if (alone.devices.count && !doctor_has_device(doctor, alone.devices.items->platform))
        doctor_add(doctor, (Diagnosis){LEVEL_PROBLEM, "conflict", driver.library,
                                       "it works alone, but not together with the other drivers",
                                       arena_format(doctor->arena, "Use it alone: OCL_ICD_VENDORS=%s",
                                                    driver.library)});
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
            (Diagnosis){
                LEVEL_PROBLEM, "unregistered", library,
                chosen && *chosen
                    ? arena_format(arena, "it is installed, but no .icd file in OCL_ICD_VENDORS=%s names it",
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
    const char *chosen = registry_chosen_library();
    bool has_library = true;
    size_t known = doctor->diagnosis_count;
    for (size_t i = 0; i < all.issue_count; i++) {
        explain_issue(doctor, &all.issues[i]);
        has_library &=
            all.issues[i].kind != DRIVER_NO_LIBRARY && all.issues[i].kind != DRIVER_BAD_LIBRARY_VARIABLE;
    }
    for (size_t i = 0; has_library && i < registry.count; i++)
        examine_registration(doctor, registry.items[i]);
    if (!chosen)
        look_for_unregistered(doctor, registry);
    else if (has_library && !all.devices.count && is_mali(chosen))
        doctor_examine_mali(doctor, chosen, all.issue_count ? all.issues->error : 0);
    if (!all.devices.count && doctor->diagnosis_count == known)
        doctor_add(doctor,
                   (Diagnosis){LEVEL_PROBLEM, "no-driver", "OpenCL", "no driver offers a platform",
                               "Install the GPU vendor's OpenCL driver, or PoCL for the CPU (apt install "
                               "pocl-opencl-icd)."});
}
