#include "model/device.h"

#include "model/selector.h"

#include <string.h>

// clang-format off
#define TEXT(name) {#name, FIELD_TEXT, offsetof(Device, name)}
#define NUMBER(name) {#name, FIELD_NUMBER, offsetof(Device, name)}
#define FLAG(name) {#name, FIELD_FLAG, offsetof(Device, name)}
const DeviceField device_fields[] = {
    NUMBER(platform_index), NUMBER(device_index), TEXT(name), TEXT(type), TEXT(vendor), TEXT(driver),
    TEXT(opencl_version), TEXT(opencl_c_version), NUMBER(version), TEXT(platform), TEXT(platform_vendor),
    TEXT(platform_version), TEXT(device_id), TEXT(hardware_id), TEXT(pci_address), NUMBER(compute_units),
    NUMBER(clock_mhz), NUMBER(address_bits), NUMBER(timer_resolution_ns), NUMBER(float_vector_width),
    NUMBER(memory_bytes), NUMBER(max_allocation_bytes), NUMBER(cache_bytes), NUMBER(cache_line_bytes),
    NUMBER(constant_bytes), NUMBER(alignment_bits), NUMBER(local_memory_bytes), FLAG(has_own_local_memory),
    FLAG(has_unified_memory), NUMBER(max_group_size), NUMBER(max_group_x), NUMBER(max_group_y),
    NUMBER(max_group_z), FLAG(has_images), NUMBER(max_image_buffer), NUMBER(max_image_width),
    NUMBER(max_image_height), NUMBER(max_volume_width), NUMBER(max_volume_height), NUMBER(max_volume_depth),
    NUMBER(nvidia_sm), NUMBER(last_cache_bytes), NUMBER(usable_bytes), NUMBER(uncached_bytes),
    NUMBER(loader_index), TEXT(driver_file), TEXT(extensions), {},
};
// clang-format on

const char **device_text(const Device *device, const DeviceField *field) {
    return (const char **)((char *)device + field->offset);
}

int64_t *device_number(const Device *device, const DeviceField *field) {
    return (int64_t *)((char *)device + field->offset);
}

bool device_has_extension(const Device *device, const char *extension) {
    size_t length = strlen(extension);
    for (const char *at = device->extensions; length && (at = strstr(at, extension)); at += length)
        if ((at == device->extensions || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool device_is_pocl(const Device *device) {
    return text_contains(device->platform_version, "pocl");
}

bool device_is_rusticl(const Device *device) {
    return text_equal(device->platform, "rusticl");
}

bool device_runs_on_host(const Device *device) {
    return text_equal(device->type, "cpu") || text_equal(device->type, "other");
}

Json *device_facts(Arena *arena, const Device *device) {
    Json *facts = json_new_object(arena);
    for (const DeviceField *field = device_fields; field->name; field++) {
        if (field->kind == FIELD_TEXT)
            json_add_text(facts, field->name, *device_text(device, field));
        else if (field->kind == FIELD_FLAG)
            json_add_bool(facts, field->name, *device_number(device, field));
        else
            json_add_integer(facts, field->name, *device_number(device, field));
    }
    return facts;
}

static bool matches(Arena *arena, const Device *device, const char *term) {
    const char *indices =
        arena_format(arena, "%lld:%lld", (long long)device->platform_index, (long long)device->device_index);
    return selector_matches_device(
        term, &(DeviceNames){device->device_id, device->name, device->type, device->platform, indices});
}

[[noreturn]] static void refuse_term(Arena *arena, Devices all, const char *term) {
    Text found = {};
    for (const Device *device = all.items; device < all.items + all.count; device++)
        text_add(&found, "%s%lld:%lld %s (%s)", found.length ? ", " : "", (long long)device->platform_index,
                 (long long)device->device_index, device->name, device->type);
    fail(EXIT_ENVIRONMENT, "no device matches '%s'. Found: %s. Try 'clsweep doctor'.", term,
         text_finish(&found, arena));
}

Devices device_select(Arena *arena, Devices all, const char *selection) {
    if (!all.count)
        fail(EXIT_ENVIRONMENT, "no OpenCL device was found. Install your GPU's driver, or PoCL for the CPU "
                               "(apt install pocl-opencl-icd). 'clsweep doctor' looks for the cause.");
    Strings terms = text_split(arena, selection, ",");
    if (!terms.count)
        fail(EXIT_USAGE, "--device needs all, cpu, gpu, PLATFORM:DEVICE or a piece of a name");
    bool *chosen = ARENA_NEW(arena, bool, all.count);
    for (size_t term = 0; term < terms.count; term++) {
        bool any = false;
        for (size_t i = 0; i < all.count; i++)
            if (matches(arena, &all.items[i], terms.items[term]))
                any = chosen[i] = true;
        if (!any)
            refuse_term(arena, all, terms.items[term]);
    }
    Devices selected = {};
    for (size_t i = 0; i < all.count; i++)
        if (chosen[i])
            *ARENA_PUSH(arena, selected.items, selected.count) = all.items[i];
    return selected;
}
