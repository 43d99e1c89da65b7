#include "doctor/doctor.h"

#include "base/system.h"

void doctor_add(Doctor *doctor, Diagnosis diagnosis) {
    for (const Diagnosis *known = doctor->diagnoses;
         known && known < doctor->diagnoses + doctor->diagnosis_count; known++)
        if (text_equal(known->subject, diagnosis.subject) && text_equal(known->cause, diagnosis.cause))
            return; /* two devices may share one governor */
    *ARENA_PUSH(doctor->arena, doctor->diagnoses, doctor->diagnosis_count) = diagnosis;
}

bool doctor_has_device(const Doctor *doctor, const char *piece) {
    Devices all = doctor->inventory.devices;
    for (size_t i = 0; i < all.count; i++)
        if (text_contains(all.items[i].name, piece) || text_contains(all.items[i].platform, piece) ||
            text_contains(all.items[i].vendor, piece))
            return true;
    return false;
}

bool doctor_has_gpu(const Doctor *doctor) {
    Devices all = doctor->inventory.devices;
    for (size_t i = 0; i < all.count; i++)
        if (text_equal(all.items[i].type, "gpu"))
            return true;
    return false;
}

const char *doctor_describe_non_gpu(const char *type, const char *name) {
    static const char *const software_devices[] = {"llvmpipe",     "softpipe", "swiftshader",
                                                   "basic render", "oclgrind", "simulat"};
    if (text_equal(type, "cpu"))
        return "the CPU";
    for (size_t i = 0; i < COUNT_OF(software_devices); i++)
        if (text_contains(name, software_devices[i]))
            return "software on the CPU that stands in for a GPU";
    return text_equal(type, "gpu")           ? nullptr
           : text_equal(type, "accelerator") ? "an accelerator"
                                             : "a device of unknown type";
}

static const char *const library_folders[] = {"/usr/lib",
                                              "/usr/lib64",
                                              "/usr/lib/*-linux-*",
                                              "/usr/lib/*-linux-*/*mali*",
                                              "/usr/lib/*-linux-*/intel-opencl",
                                              "/usr/lib/mali*",
                                              "/usr/local/lib",
                                              "/opt/rocm*/lib",
                                              "/vendor/lib*/egl"};

const char *doctor_find_library(Arena *arena, const char *pattern) {
    for (size_t i = 0; i < COUNT_OF(library_folders); i++) {
        Strings found = system_find(arena, arena_format(arena, "%s/%s", library_folders[i], pattern));
        if (found.count)
            return found.items[0];
    }
    return nullptr;
}
