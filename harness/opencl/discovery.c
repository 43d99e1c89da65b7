#include "opencl/discovery.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/absence.h"
#include "opencl/registry.h"

enum { MOST_PLATFORMS = 64, MOST_DEVICES = 256 };

/* From the extensions cl_khr_pci_bus_info, cl_nv_device_attribute_query and cl_amd_device_attribute_query. */
enum {
    KHR_PCI_BUS_INFO = 0x410F,
    NV_CAPABILITY_MAJOR = 0x4000,
    NV_CAPABILITY_MINOR = 0x4001,
    NV_PCI_BUS = 0x4008,
    NV_PCI_SLOT = 0x4009,
    NV_PCI_DOMAIN = 0x400A,
    AMD_TOPOLOGY = 0x4037,
};

typedef struct {
    cl_uint query;
    size_t offset;
} Property;

#define AT(field) offsetof(Device, field)
static const Property platform_texts[] = {
    {CL_PLATFORM_NAME, AT(platform)},
    {CL_PLATFORM_VENDOR, AT(platform_vendor)},
    {CL_PLATFORM_VERSION, AT(platform_version)},
};
static const Property device_texts[] = {
    {CL_DEVICE_NAME, AT(name)},
    {CL_DEVICE_VENDOR, AT(vendor)},
    {CL_DRIVER_VERSION, AT(driver)},
    {CL_DEVICE_VERSION, AT(opencl_version)},
    {CL_DEVICE_OPENCL_C_VERSION, AT(opencl_c_version)},
    {CL_DEVICE_EXTENSIONS, AT(extensions)},
};
static const Property device_numbers[] = {
    {CL_DEVICE_MAX_COMPUTE_UNITS, AT(compute_units)},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, AT(clock_mhz)},
    {CL_DEVICE_ADDRESS_BITS, AT(address_bits)},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION, AT(timer_resolution_ns)},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, AT(float_vector_width)},
    {CL_DEVICE_GLOBAL_MEM_SIZE, AT(memory_bytes)},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, AT(max_allocation_bytes)},
    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, AT(cache_bytes)},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, AT(cache_line_bytes)},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, AT(constant_bytes)},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, AT(alignment_bits)},
    {CL_DEVICE_LOCAL_MEM_SIZE, AT(local_memory_bytes)},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, AT(has_unified_memory)},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, AT(max_group_size)},
    {CL_DEVICE_IMAGE_SUPPORT, AT(has_images)},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, AT(max_image_width)},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, AT(max_image_height)},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, AT(max_volume_width)},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, AT(max_volume_height)},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, AT(max_volume_depth)},
};

/* The error of a query that the driver knew, but had no resources to answer. Its 0 must not pass for a limit.
 */
static cl_int shortage;

/* Asks the device, or the platform where there is none. */
static bool ask(cl_platform_id platform, cl_device_id device, cl_uint query, size_t room_bytes, void *value,
                size_t *size_bytes) {
    cl_int code = device ? cl.GetDeviceInfo(device, query, room_bytes, value, size_bytes)
                         : cl.GetPlatformInfo(platform, query, room_bytes, value, size_bytes);
    if (code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY)
        shortage = code;
    return code == CL_SUCCESS;
}

/* Trimmed; "" where the driver refuses. */
static const char *text_of(Arena *arena, cl_platform_id platform, cl_device_id device, cl_uint query) {
    size_t size_bytes = 0;
    if (!ask(platform, device, query, 0, nullptr, &size_bytes))
        return "";
    char *text = arena_zeroed(arena, size_bytes + 1, 1);
    Strings trimmed =
        text_split(arena, ask(platform, device, query, size_bytes, text, nullptr) ? text : "", "");
    return trimmed.count ? trimmed.items[0] : "";
}

/* 0 where the driver refuses. The size of the answer tells a cl_uint from a cl_ulong, and so a size_t's
 * width. */
static int64_t number_of(cl_device_id device, cl_uint query) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {.wide = 0};
    size_t size_bytes = 0;
    if (!ask(nullptr, device, query, sizeof value, &value, &size_bytes))
        return 0;
    return size_bytes == sizeof value.narrow ? value.narrow : (int64_t)(value.wide & INT64_MAX);
}

/* "OpenCL 1.2 ..." is 120. */
static int64_t version_in(const char *text) {
    const char *dot = strchr(text, '.');
    return dot && dot > text ? 100 * (dot[-1] - '0') + 10 * (dot[1] - '0') : 110;
}

static const char *type_of(cl_device_id handle) {
    int64_t type = number_of(handle, CL_DEVICE_TYPE);
    if (type & CL_DEVICE_TYPE_CPU)
        return type & CL_DEVICE_TYPE_GPU ? "other" : "cpu"; /* a simulator claims to be everything */
    return type & CL_DEVICE_TYPE_GPU ? "gpu" : "accelerator";
}

/* A vendor's own query comes first: the common one is newer, and a driver upgrade must not change the answer.
 */
static const char *pci_address_of(Arena *arena, const Device *device, cl_device_id handle) {
    cl_uint place[4] = {}; /* domain, bus, device, function */
    unsigned char topology[24] = {};
    if (device_has_extension(device, "cl_nv_device_attribute_query")) {
        place[0] = (cl_uint)number_of(handle, NV_PCI_DOMAIN);
        place[1] = (cl_uint)number_of(handle, NV_PCI_BUS);
        place[2] = (cl_uint)number_of(handle, NV_PCI_SLOT);
    } else if (device_has_extension(device, "cl_amd_device_attribute_query") &&
               ask(nullptr, handle, AMD_TOPOLOGY, sizeof topology, topology, nullptr)) {
        for (size_t i = 1; i < 4; i++)
            place[i] = topology[20 + i];
    } else if (!device_has_extension(device, "cl_khr_pci_bus_info") ||
               !ask(nullptr, handle, KHR_PCI_BUS_INFO, sizeof place, place, nullptr)) {
        return "";
    }
    return arena_format(arena, "%04x:%02x:%02x.%x", place[0], place[1], place[2], place[3]);
}

static void describe_device(Arena *arena, Device *device, cl_device_id handle) {
    for (const Property *at = device_texts; at < device_texts + COUNT_OF(device_texts); at++)
        *(const char **)((char *)device + at->offset) = text_of(arena, nullptr, handle, at->query);
    for (const Property *at = device_numbers; at < device_numbers + COUNT_OF(device_numbers); at++)
        *(int64_t *)((char *)device + at->offset) = number_of(handle, at->query);
    size_t extents[16] = {1, 1, 1};
    ask(nullptr, handle, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents, nullptr);
    device->max_group_x = (int64_t)extents[0];
    device->max_group_y = (int64_t)extents[1];
    device->max_group_z = (int64_t)extents[2];
    int64_t own = version_in(device->opencl_version), platform = version_in(device->platform_version);
    device->version = !cl.CreateImage || !cl.GetKernelArgInfo ? 110 : own < platform ? own : platform;
    if (device->version >= 120)
        device->max_image_buffer = number_of(handle, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
    if (device_has_extension(device, "cl_nv_device_attribute_query"))
        device->nvidia_sm =
            10 * number_of(handle, NV_CAPABILITY_MAJOR) + number_of(handle, NV_CAPABILITY_MINOR);
    device->has_own_local_memory = number_of(handle, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
    device->type = type_of(handle);
    device->pci_address = pci_address_of(arena, device, handle);
}

/* nullptr, or what the harness's own kernels need and the device lacks. Poison is a NaN, and the host repeats
 * the device's arithmetic to know its inputs. */
static const char *lack_of(Arena *arena, const Device *device, cl_device_id handle) {
    const int64_t ieee = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    if (device->version < 110)
        return "OpenCL 1.1";
    if (!number_of(handle, CL_DEVICE_COMPILER_AVAILABLE))
        return "a compiler";
    if (!number_of(handle, CL_DEVICE_ENDIAN_LITTLE) != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        return "the host's byte order";
    if ((number_of(handle, CL_DEVICE_SINGLE_FP_CONFIG) & ieee) != ieee)
        return "NaN, or rounding to the nearest float";
    bool is_embedded = text_equal(text_of(arena, nullptr, handle, CL_DEVICE_PROFILE), "EMBEDDED_PROFILE");
    return is_embedded && !device_has_extension(device, "cles_khr_int64") ? "64-bit integers" : nullptr;
}

static size_t list_platforms(cl_platform_id *platforms, cl_int *code) {
    cl_uint count = 0;
    *code = cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    return *code != CL_SUCCESS ? 0 : count < MOST_PLATFORMS ? count : MOST_PLATFORMS;
}

static size_t list_devices(cl_platform_id platform, cl_device_id *devices, cl_int *code) {
    cl_uint count = 0;
    *code = cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count);
    return *code != CL_SUCCESS ? 0 : count < MOST_DEVICES ? count : MOST_DEVICES;
}

static void add_absence(Arena *arena, Inventory *inventory, const char *name, const char *reason,
                        cl_int code) {
    if (code != CL_SUCCESS)
        reason = arena_format(arena, "%s: %s (%d)", reason, opencl_error_name(code), code);
    *ARENA_PUSH(arena, inventory->absences, inventory->absence_count) = (Absence){name, reason, code};
}

static void add_device(Arena *arena, Inventory *inventory, Device device, cl_device_id handle) {
    describe_device(arena, &device, handle);
    const char *lack = lack_of(arena, &device, handle);
    if (shortage || !*device.name || !device.compute_units || !device.max_group_size ||
        !device.memory_bytes || !device.max_allocation_bytes)
        add_absence(arena, inventory, device.platform, "has a device that does not state its name or limits",
                    shortage);
    else if (lack)
        add_absence(arena, inventory, device.name, arena_format(arena, ABSENCE_UNSUPPORTED " %s", lack),
                    CL_SUCCESS);
    else
        *ARENA_PUSH(arena, inventory->devices.items, inventory->devices.count) = device;
}

static void add_platform(Arena *arena, Inventory *inventory, cl_platform_id platform) {
    int64_t index = inventory->platform_count++;
    shortage = CL_SUCCESS;
    Device device = {.platform_index = index, .loader_index = index, .driver_file = ""};
    for (const Property *at = platform_texts; at < platform_texts + COUNT_OF(platform_texts); at++)
        *(const char **)((char *)&device + at->offset) = text_of(arena, platform, nullptr, at->query);
    cl_device_id handles[MOST_DEVICES];
    cl_int code;
    size_t count = list_devices(platform, handles, &code);
    if (!count && (code == CL_SUCCESS || code == CL_DEVICE_NOT_FOUND))
        add_absence(arena, inventory, device.platform, ABSENCE_EMPTY, CL_SUCCESS);
    else if (!count)
        add_absence(arena, inventory, device.platform, "cannot list its devices", code);
    cl_int platform_shortage = shortage;
    for (size_t i = 0; i < count; i++) {
        shortage = platform_shortage;
        device.device_index = (int64_t)i;
        add_device(arena, inventory, device, handles[i]);
    }
}

/* The loader passes over such a driver without a word. */
static void add_unloadable(Arena *arena, Inventory *inventory) {
    Registry drivers = registry_read(arena);
    for (size_t i = 0; i < drivers.count; i++)
        if (*drivers.items[i].library && !dlopen(drivers.items[i].library, RTLD_LAZY))
            add_absence(arena, inventory, drivers.items[i].library,
                        arena_format(arena, ABSENCE_UNLOADABLE ": %s", dlerror()), CL_SUCCESS);
}

Inventory discovery_list(Arena *arena) {
    enum { NO_PLATFORMS = -1001 }; /* cl_khr_icd */
    Inventory inventory = {};
    const char *fault = opencl_load(arena);
    if (fault) {
        add_absence(arena, &inventory, "OpenCL", fault, CL_SUCCESS);
        return inventory;
    }
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_int code;
    size_t count = list_platforms(platforms, &code);
    if (code != CL_SUCCESS && code != NO_PLATFORMS)
        add_absence(arena, &inventory, "OpenCL", "cannot list its platforms", code);
    for (size_t i = 0; i < count; i++)
        add_platform(arena, &inventory, platforms[i]);
    add_unloadable(arena, &inventory);
    return inventory;
}

bool discovery_find(const Device *device, cl_platform_id *platform, cl_device_id *handle) {
    Arena arena = {};
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_device_id handles[MOST_DEVICES];
    cl_int code;
    bool found = !opencl_load(&arena) && (size_t)device->loader_index < list_platforms(platforms, &code) &&
                 (size_t)device->device_index < list_devices(platforms[device->loader_index], handles, &code);
    if (found) {
        *platform = platforms[device->loader_index];
        *handle = handles[device->device_index];
        found = text_equal(text_of(&arena, nullptr, *handle, CL_DEVICE_NAME), device->name);
    }
    arena_free(&arena);
    return found;
}
