/* Identities and size limits that are worked out from what a driver reports. */
#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "model/device.h"

static constexpr int64_t MIB = 1 << 20;

/* A revision, such as Mali's "r0p0", comes and goes with the driver. */
static bool is_revision(const char *word) {
    return word[0] == 'r' && isdigit((unsigned char)word[1]) && strchr(word, 'p');
}

/* Lower case, without what stands in brackets: trade marks, and the LLVM and kernel versions that Mesa adds.
 */
static const char *normal_model(Arena *arena, const char *name) {
    char *plain = arena_text(arena, name);
    int depth = 0;
    for (char *at = plain; *at; at++) {
        depth += *at == '(';
        bool inside = depth > 0;
        depth -= inside && *at == ')';
        *at = (char)(inside ? ' ' : tolower((unsigned char)*at));
    }
    Strings words = text_split(arena, plain, " \t");
    Text model = {};
    for (size_t i = 0; i < words.count; i++)
        if (!is_revision(words.items[i]))
            text_add(&model, "%s ", words.items[i]);
    return text_finish(&model, arena);
}

/* Drivers name one processor in many ways, so the system's own name for it is used. */
static const char *hardware_of(Arena *arena, const Device *device, const char *cpu_model) {
    const char *model = *device->pci_address ? device->pci_address
                        : !text_equal(device->type, "cpu")
                            ? normal_model(arena, device->name)
                            : normal_model(arena, cpu_model ? cpu_model : "cpu");
    return arena_format(arena, "%s\n%lld", model, (long long)device->compute_units);
}

/* Devices with equal keys are numbered by driver first and by position second, so that platform order does
 * not matter. */
static int ordinal_of(Devices devices, const char **keys, size_t own) {
    int ordinal = 0;
    for (size_t i = 0; i < devices.count; i++) {
        int order = strcmp(devices.items[i].driver, devices.items[own].driver);
        ordinal += text_equal(keys[i], keys[own]) && (order < 0 || (order == 0 && i < own));
    }
    return ordinal;
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void derive_sizes(Device *device) {
    bool shares_memory = device->has_unified_memory || device_runs_on_host(device);
    /* A discrete GPU reports only its first-level caches, and its last-level cache has up to 128 MiB. Other
     * devices may report no cache. */
    int64_t assumed_bytes = shares_memory ? 2 * MIB : least(device->memory_bytes / 96, 128 * MIB);
    device->last_cache_bytes = device->cache_bytes > assumed_bytes ? device->cache_bytes : assumed_bytes;
    device->usable_bytes = shares_memory ? device->memory_bytes / 2 : device->memory_bytes / 4 * 3;
    if (sizeof(size_t) == 4)
        device->usable_bytes = least(device->usable_bytes, 1024 * MIB);
    int64_t most = least(least(device->usable_bytes / 6, device->max_allocation_bytes - MIB), 1024 * MIB);
    device->uncached_bytes = MIB;
    while (device->uncached_bytes < 8 * device->last_cache_bytes && 2 * device->uncached_bytes <= most)
        device->uncached_bytes *= 2;
}

void device_identify(Arena *arena, Devices devices, const char *host, const char *cpu_model) {
    const char **keys = ARENA_NEW(arena, const char *, devices.count);
    for (size_t i = 0; i < devices.count; i++)
        keys[i] = arena_format(arena, "%s\n%s", normal_model(arena, devices.items[i].platform_vendor),
                               hardware_of(arena, &devices.items[i], cpu_model));
    for (size_t i = 0; i < devices.count; i++) {
        Device *device = &devices.items[i];
        int ordinal = ordinal_of(devices, keys, i);
        const char *hardware = arena_format(arena, "%s\n%d", hardware_of(arena, device, cpu_model), ordinal);
        if (device_runs_on_host(device) || *device->pci_address)
            hardware = device_runs_on_host(device) ? "cpu" : device->pci_address;
        device->device_id =
            hash_hex(arena, hash_text(0, arena_format(arena, "%s\n%s\n%d", host, keys[i], ordinal)));
        device->hardware_id = hash_hex(arena, hash_text(hash_text(0, host), hardware));
        device->lock_id = hash_hex(arena, hash_text(0, hardware));
        derive_sizes(device);
    }
}
