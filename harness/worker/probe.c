#include "worker/probe.h"

#include <glob.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/host.h"
#include "worker/process.h"

enum { MOST_ICD_BYTES = 4096, LISTING_S = 30 };

static Registration read_icd(Arena *arena, const char *path) {
    const char *text = file_read_text(arena, path, MOST_ICD_BYTES);
    Strings lines = text_split(arena, text ? text : "", "\n");
    return (Registration){arena_text(arena, path), lines.count ? lines.items[0] : ""};
}

Registration *probe_registrations(Arena *arena, size_t *count) {
    const char *named = getenv("OCL_ICD_FILENAMES"), *vendors = getenv("OCL_ICD_VENDORS");
    Strings libraries = text_split(arena, named ? named : "", ":");
    Registration *found = NULL;
    *count = 0;
    for (size_t i = 0; i < libraries.count; i++)
        *ARENA_PUSH(arena, found, *count) = (Registration){"OCL_ICD_FILENAMES", libraries.items[i]};
    vendors = vendors && *vendors ? vendors : "/etc/OpenCL/vendors";
    glob_t files = {0};
    if (text_ends_with(vendors, ".icd"))
        *ARENA_PUSH(arena, found, *count) = read_icd(arena, vendors);
    else if (glob(path_join(arena, vendors, "*.icd"), 0, NULL, &files) != 0 && text_contains(vendors, ".so"))
        *ARENA_PUSH(arena, found, *count) = (Registration){"OCL_ICD_VENDORS", vendors};
    for (size_t i = 0; i < files.gl_pathc; i++)
        *ARENA_PUSH(arena, found, *count) = read_icd(arena, files.gl_pathv[i]);
    globfree(&files);
    return found;
}

static Reply list(Arena *arena, const char *driver_file) {
    const char *patience = getenv("CLSWEEP_LISTING_TIMEOUT");
    double limit_s = patience && strtod(patience, NULL) > 0 ? strtod(patience, NULL) : LISTING_S;
    Process process = process_start(driver_file);
    Reply reply =
        process_ask(&process, arena, &(Request){.kind = REQUEST_LIST}, (Deadlines){limit_s, limit_s});
    if (*driver_file)
        process_stop(&process);
    else
        process_park(&process);
    return reply;
}

static void add_failure(Arena *arena, Inventory *all, const char *name, Reply reply) {
    const char *reason = reply.status == STATUS_TIMEOUT
                             ? "hung while being listed"
                             : arena_format(arena, "crashed while being listed: %s", reply.message);
    *ARENA_PUSH(arena, all->absences, all->absence_count) = (Absence){name, reason, 0};
}

static void add_driver(Arena *arena, Inventory *all, const char *library) {
    Reply reply = list(arena, library);
    Inventory own = reply.inventory;
    if (reply.status != STATUS_OK)
        add_failure(arena, all, library, reply);
    for (size_t i = 0; i < own.absence_count; i++)
        *ARENA_PUSH(arena, all->absences, all->absence_count) = own.absences[i];
    for (size_t i = 0; i < own.devices.count; i++) {
        own.devices.items[i].platform_index += all->platform_count;
        own.devices.items[i].driver_file = library;
        *ARENA_PUSH(arena, all->devices.items, all->devices.count) = own.devices.items[i];
    }
    all->platform_count += own.platform_count;
}

Inventory probe_devices(Arena *arena) {
    Reply together = list(arena, "");
    Inventory all = together.inventory;
    if (together.status != STATUS_OK) {
        size_t count = 0;
        const char *chosen = getenv("CLSWEEP_OPENCL_LIBRARY");
        const Registration *drivers = chosen && *chosen ? NULL : probe_registrations(arena, &count);
        all = (Inventory){0};
        for (size_t i = 0; i < count; i++)
            if (*drivers[i].library)
                add_driver(arena, &all, drivers[i].library);
        if (!count)
            add_failure(arena, &all, "OpenCL", together);
    }
    device_identify(arena, all.devices, host_name(arena), host_cpu_model(arena));
    return all;
}

void probe_note_faults(Inventory inventory) {
    for (size_t i = 0; i < inventory.absence_count; i++)
        if (!text_equal(inventory.absences[i].reason, "has no devices") || !inventory.devices.count)
            note("%s: %s", inventory.absences[i].name, inventory.absences[i].reason);
}
