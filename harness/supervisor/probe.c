#include "supervisor/probe.h"

#include <stdlib.h>

#include "base/host.h"
#include "base/system.h"
#include "opencl/registry.h"
#include "supervisor/process.h"

static constexpr int LISTING_S = 30;

static Reply list_in_worker(Arena *arena, const char *driver_file) {
    const char *timeout = getenv("CLSWEEP_LISTING_TIMEOUT");
    double limit_s = timeout && strtod(timeout, nullptr) > 0 ? strtod(timeout, nullptr) : LISTING_S;
    Process process = process_start(driver_file, false);
    Reply reply =
        process_ask(&process, arena, &(Request){.kind = REQUEST_LIST}, (Deadlines){limit_s, limit_s});
    if (*driver_file)
        process_stop(&process);
    else
        process_park(&process);
    return reply;
}

static void add_failure(Arena *arena, Inventory *all, const char *name, Reply reply) {
    bool has_hung = reply.status == STATUS_TIMEOUT;
    const char *reason = has_hung ? "hung while being listed"
                                  : arena_format(arena, "crashed while being listed: %s", reply.message);
    *ARENA_PUSH(arena, all->issues, all->issue_count) =
        (DriverIssue){has_hung ? DRIVER_HUNG : DRIVER_CRASHED, name, reason, 0};
}

static void add_driver(Arena *arena, Inventory *all, const char *library) {
    Reply reply = list_in_worker(arena, library);
    Inventory own = reply.inventory;
    if (reply.status != STATUS_OK)
        add_failure(arena, all, library, reply);
    for (size_t i = 0; i < own.issue_count; i++)
        *ARENA_PUSH(arena, all->issues, all->issue_count) = own.issues[i];
    for (size_t i = 0; i < own.devices.count; i++) {
        own.devices.items[i].platform_index += all->platform_count;
        own.devices.items[i].driver_file = library;
        *ARENA_PUSH(arena, all->devices.items, all->devices.count) = own.devices.items[i];
    }
    all->platform_count += own.platform_count;
}

/* Takes a CPU's last-level cache size from Linux. Intel's runtime reports the L2 cache, so a benchmark of
 * memory would run from the L3 cache. */
static void correct_cpu_caches(Arena *arena, Devices devices) {
    Strings levels = system_find(arena, "/sys/devices/system/cpu/cpu0/cache/index*/size");
    for (size_t level = 0; level < levels.count; level++) {
        double size_bytes = 1024 * system_number(levels.items[level]);
        for (size_t i = 0; i < devices.count; i++)
            if (text_equal(devices.items[i].type, "cpu") && size_bytes > (double)devices.items[i].cache_bytes)
                devices.items[i].cache_bytes = (int64_t)size_bytes;
    }
}

Inventory probe_devices(Arena *arena) {
    Reply together = list_in_worker(arena, "");
    Inventory all = together.inventory;
    if (together.status != STATUS_OK) {
        Registry drivers = registry_read(arena);
        all = (Inventory){};
        for (size_t i = 0; i < drivers.count; i++)
            if (*drivers.items[i].library)
                add_driver(arena, &all, drivers.items[i].library);
        if (!drivers.count)
            add_failure(arena, &all, "OpenCL", together);
    }
    correct_cpu_caches(arena, all.devices);
    device_identify(arena, all.devices, host_name(arena), host_cpu_model(arena));
    return all;
}

Inventory probe_driver(Arena *arena, const char *library) {
    Inventory own = {};
    add_driver(arena, &own, library);
    return own;
}

void probe_note_issue(const DriverIssue *issue) {
    /* The reason for a missing library is a whole sentence. The others continue from the name. */
    if (issue->kind == DRIVER_NO_LIBRARY || issue->kind == DRIVER_BAD_LIBRARY_VARIABLE)
        note("%s", issue->reason);
    else
        note("%s %s", issue->name, issue->reason);
}

void probe_note_issues(Inventory inventory) {
    for (size_t i = 0; i < inventory.issue_count; i++)
        if (inventory.issues[i].kind != DRIVER_NO_DEVICES || !inventory.devices.count)
            probe_note_issue(&inventory.issues[i]);
}
