#include "doctor/doctor.h"

void doctor_add(Doctor *doctor, Symptom symptom) {
    for (const Symptom *known = doctor->symptoms; known && known < doctor->symptoms + doctor->symptom_count;
         known++)
        if (text_equal(known->subject, symptom.subject) && text_equal(known->cause, symptom.cause))
            return; /* two devices may share one governor */
    *ARENA_PUSH(doctor->arena, doctor->symptoms, doctor->symptom_count) = symptom;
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

const char *doctor_unless_gpu(const char *type, const char *name) {
    static const char *const pretenders[] = {"llvmpipe",     "softpipe", "swiftshader",
                                             "basic render", "oclgrind", "simulat"};
    if (text_equal(type, "cpu"))
        return "the CPU";
    for (size_t i = 0; i < COUNT_OF(pretenders); i++)
        if (text_contains(name, pretenders[i]))
            return "software on the CPU that stands in for a GPU";
    return text_equal(type, "gpu")           ? nullptr
           : text_equal(type, "accelerator") ? "an accelerator"
                                             : "a device of unknown type";
}
