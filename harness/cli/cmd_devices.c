#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/utf8.h"
#include "cli/command.h"
#include "model/display.h"
#include "supervisor/probe.h"

static const Option options[] = {
    {"json", 0, nullptr, "print JSON, with every property"},
    {},
};

/* The text output lists only the extensions whose names contain one of these. */
static const char *const notable[] = {
    "fp16",       "fp64", "int64_base", "subgroups", "dot", "3d_image_writes",
    "il_program", "_gl_", "egl_",       "d3d",       "dx9"};

static const char *notable_extensions(Arena *arena, const Device *device) {
    Strings all = text_split(arena, device->extensions, " ");
    Text text = {};
    for (size_t i = 0; i < all.count; i++) {
        bool is_notable = false;
        for (size_t j = 0; j < COUNT_OF(notable); j++)
            is_notable |= strstr(all.items[i], notable[j]) != nullptr;
        if (is_notable)
            text_add(&text, "%s%s", text.length ? " " : "", all.items[i]);
    }
    return text.length ? text_finish(&text, arena) : "none of note";
}

static const char *position_of(Arena *arena, const Device *device) {
    return arena_format(arena, "%lld:%lld", (long long)device->platform_index,
                        (long long)device->device_index);
}

static void print_line(const char *name, char *value) {
    printf("    %-11s %s\n", name, utf8_make_printable(value, false));
}

static void print_device(Arena *arena, Devices all, const Device *device) {
    printf("%s %s (%s)\n", position_of(arena, device),
           utf8_make_printable(arena_text(arena, device->name), false), device->type);
    print_line("platform", arena_format(arena, "%s, %s", device->platform, device->platform_vendor));
    print_line("driver", arena_format(arena, "%s; %s", device->driver, device->opencl_version));
    print_line("compute",
               arena_format(arena,
                            "%lld compute units at %lld MHz; work-groups up to %lld (%lld x %lld x %lld)",
                            (long long)device->compute_units, (long long)device->clock_mhz,
                            (long long)device->max_group_size, (long long)device->max_group_x,
                            (long long)device->max_group_y, (long long)device->max_group_z));
    print_line("memory", arena_format(arena, "%s%s, in buffers up to %s; cache %s; local %s; constant %s",
                                      display_bytes(arena, (double)device->memory_bytes),
                                      device->has_unified_memory ? " shared with the host" : "",
                                      display_bytes(arena, (double)device->max_allocation_bytes),
                                      display_bytes(arena, (double)device->cache_bytes),
                                      display_bytes(arena, (double)device->local_memory_bytes),
                                      display_bytes(arena, (double)device->constant_bytes)));
    print_line("images", device->has_images
                             ? arena_format(arena, "up to %lld x %lld", (long long)device->max_image_width,
                                            (long long)device->max_image_height)
                             : arena_text(arena, "none"));
    print_line(
        "sharing",
        arena_format(arena, "OpenGL %s, DirectX %s", strstr(device->extensions, "_gl_sharing") ? "yes" : "no",
                     strstr(device->extensions, "d3d") || strstr(device->extensions, "dx9") ? "yes" : "no"));
    print_line("extensions", arena_text(arena, notable_extensions(arena, device)));
    Text identity = {};
    text_add(&identity, "%s%s%s", device->device_id, *device->pci_address ? ", at PCI " : "",
             device->pci_address);
    for (const Device *other = all.items; other < all.items + all.count; other++)
        if (other != device && text_equal(other->hardware_id, device->hardware_id))
            text_add(&identity, "; same hardware as %s", position_of(arena, other));
    print_line("identity", text_finish(&identity, arena));
}

static void print_json(Arena *arena, Devices all) {
    Json *list = json_new_array(arena);
    for (size_t i = 0; i < all.count; i++)
        json_add(list, nullptr, device_facts(arena, &all.items[i]));
    Text text = {};
    json_write(&text, list);
    fputs(text_finish(&text, arena), stdout);
}

static ExitCode devices_main(Args *args) {
    Inventory inventory = probe_devices(&args->arena);
    Devices all = inventory.devices;
    if (args_has(args, "json"))
        print_json(&args->arena, all);
    else
        for (size_t i = 0; i < all.count; i++)
            print_device(&args->arena, all, &all.items[i]);
    for (size_t i = 0; i < inventory.issue_count; i++)
        probe_note_issue(&inventory.issues[i]);
    device_select(&args->arena, all, "all"); /* if there is no device, this fails and says what to do */
    return EXIT_OK;
}

const Command devices_command = {
    .name = "devices",
    .summary = "list every platform/device pair",
    .options = {options},
    .main = devices_main,
};
