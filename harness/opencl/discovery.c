#include "opencl/discovery.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/errors.h"
#include "opencl/registry.h"

static constexpr int MOST_PLATFORMS = 64;
static constexpr int MOST_DEVICES = 256;

/* From the extensions cl_khr_pci_bus_info, cl_nv_device_attribute_query and cl_amd_device_attribute_query. */
static constexpr int KHR_PCI_BUS_INFO = 0x410F;
static constexpr int NV_CAPABILITY_MAJOR = 0x4000;
static constexpr int NV_CAPABILITY_MINOR = 0x4001;
static constexpr int NV_PCI_BUS = 0x4008;
static constexpr int NV_PCI_SLOT = 0x4009;
static constexpr int NV_PCI_DOMAIN = 0x400A;
static constexpr int AMD_TOPOLOGY = 0x4037;

typedef struct {
    cl_uint query;
    size_t offset;
} QueriedField;

#define AT(field) offsetof(Device, field)
static const QueriedField platform_texts[] = {
    {CL_PLATFORM_NAME, AT(platform)},
    {CL_PLATFORM_VENDOR, AT(platform_vendor)},
    {CL_PLATFORM_VERSION, AT(platform_version)},
};
static const QueriedField device_texts[] = {
    {CL_DEVICE_NAME, AT(name)},
    {CL_DEVICE_VENDOR, AT(vendor)},
    {CL_DRIVER_VERSION, AT(driver)},
    {CL_DEVICE_VERSION, AT(opencl_version)},
    {CL_DEVICE_OPENCL_C_VERSION, AT(opencl_c_version)},
    {CL_DEVICE_EXTENSIONS, AT(extensions)},
};
static const QueriedField device_numbers[] = {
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

/* The error from a query that the driver lacked the resources to answer. Such a query reads as 0, which must
 * not be taken for a real limit. */
static cl_int resource_error;

/* Queries the device, or the platform if `device` is nullptr. Returns whether that succeeded. */
static bool query_info(cl_platform_id platform, cl_device_id device, cl_uint query, size_t room_bytes,
                       void *value, size_t *size_bytes) {
    cl_int code = device ? cl.GetDeviceInfo(device, query, room_bytes, value, size_bytes)
                         : cl.GetPlatformInfo(platform, query, room_bytes, value, size_bytes);
    if (code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY)
        resource_error = code;
    return code == CL_SUCCESS;
}

/* Returns the text without surrounding blanks, or "" if the query fails. */
static const char *query_text(Arena *arena, cl_platform_id platform, cl_device_id device, cl_uint query) {
    size_t size_bytes = 0;
    if (!query_info(platform, device, query, 0, nullptr, &size_bytes))
        return "";
    char *text = arena_zeroed(arena, size_bytes + 1, 1);
    Strings trimmed =
        text_split(arena, query_info(platform, device, query, size_bytes, text, nullptr) ? text : "", "");
    return trimmed.count ? trimmed.items[0] : "";
}

/* Returns 0 if the query fails. The size of the answer shows whether it is 32 or 64 bits wide. */
static int64_t query_number(cl_device_id device, cl_uint query) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {.wide = 0};
    size_t size_bytes = 0;
    if (!query_info(nullptr, device, query, sizeof value, &value, &size_bytes))
        return 0;
    return size_bytes == sizeof value.narrow ? value.narrow : (int64_t)(value.wide & INT64_MAX);
}

/* Returns 120 for "OpenCL 1.2 ...". */
static int64_t parse_version(const char *text) {
    const char *dot = text ? strchr(text, '.') : nullptr;
    return dot && dot > text ? 100 * (dot[-1] - '0') + 10 * (dot[1] - '0') : 110;
}

static const char *type_of(cl_device_id handle) {
    int64_t type = query_number(handle, CL_DEVICE_TYPE);
    if (type & CL_DEVICE_TYPE_CPU)
        return type & CL_DEVICE_TYPE_GPU ? "other" : "cpu"; /* a simulator claims to be everything */
    return type & CL_DEVICE_TYPE_GPU ? "gpu" : "accelerator";
}

/* The vendors' queries are tried before the newer Khronos one, so that a driver upgrade does not change the
 * address. */
static const char *pci_address_of(Arena *arena, const Device *device, cl_device_id handle) {
    cl_uint place[4] = {}; /* domain, bus, device, function */
    unsigned char topology[24] = {};
    if (device_has_extension(device, "cl_nv_device_attribute_query")) {
        place[0] = (cl_uint)query_number(handle, NV_PCI_DOMAIN);
        place[1] = (cl_uint)query_number(handle, NV_PCI_BUS);
        place[2] = (cl_uint)query_number(handle, NV_PCI_SLOT);
    } else if (device_has_extension(device, "cl_amd_device_attribute_query") &&
               query_info(nullptr, handle, AMD_TOPOLOGY, sizeof topology, topology, nullptr)) {
        for (size_t i = 1; i < 4; i++)
            place[i] = topology[20 + i];
    } else if (!device_has_extension(device, "cl_khr_pci_bus_info") ||
               !query_info(nullptr, handle, KHR_PCI_BUS_INFO, sizeof place, place, nullptr)) {
        return "";
    }
    return arena_format(arena, "%04x:%02x:%02x.%x", place[0], place[1], place[2], place[3]);
}

static void describe_device(Arena *arena, Device *device, cl_device_id handle) {
    for (size_t i = 0; i < COUNT_OF(device_texts); i++)
        *(const char **)((char *)device + device_texts[i].offset) =
            query_text(arena, nullptr, handle, device_texts[i].query);
    for (size_t i = 0; i < COUNT_OF(device_numbers); i++)
        *(int64_t *)((char *)device + device_numbers[i].offset) =
            query_number(handle, device_numbers[i].query);
    size_t extents[16] = {1, 1, 1};
    query_info(nullptr, handle, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents, nullptr);
    device->max_group_x = (int64_t)extents[0];
    device->max_group_y = (int64_t)extents[1];
    device->max_group_z = (int64_t)extents[2];
    int64_t own = parse_version(device->opencl_version), platform = parse_version(device->platform_version);
    device->version = !cl.CreateImage || !cl.GetKernelArgInfo ? 110 : own < platform ? own : platform;
    if (device->version >= 120)
        device->max_image_buffer = query_number(handle, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
    if (device_has_extension(device, "cl_nv_device_attribute_query"))
        device->nvidia_sm =
            10 * query_number(handle, NV_CAPABILITY_MAJOR) + query_number(handle, NV_CAPABILITY_MINOR);
    device->has_own_local_memory = query_number(handle, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
    device->type = type_of(handle);
    device->pci_address = pci_address_of(arena, device, handle);
}

/* Returns a feature that clsweep needs and the device lacks, or nullptr. It needs NaN because the poison is
 * one, and IEEE rounding because the host repeats the device's arithmetic to know the generated inputs. */
static const char *missing_feature(Arena *arena, const Device *device, cl_device_id handle) {
    const int64_t ieee = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    if (device->version < 110)
        return "OpenCL 1.1";
    if (!query_number(handle, CL_DEVICE_COMPILER_AVAILABLE))
        return "a compiler";
    if (!query_number(handle, CL_DEVICE_ENDIAN_LITTLE) != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        return "the host's byte order";
    if ((query_number(handle, CL_DEVICE_SINGLE_FP_CONFIG) & ieee) != ieee)
        return "NaN, or rounding to the nearest float";
    bool is_embedded = text_equal(query_text(arena, nullptr, handle, CL_DEVICE_PROFILE), "EMBEDDED_PROFILE");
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

static void add_issue(Arena *arena, Inventory *inventory, DriverIssueKind kind, const char *name,
                      const char *reason, cl_int code) {
    if (code != CL_SUCCESS)
        reason = arena_format(arena, "%s: %s (%d)", reason, opencl_error_name(code), code);
    *ARENA_PUSH(arena, inventory->issues, inventory->issue_count) = (DriverIssue){kind, name, reason, code};
}

static void add_device(Arena *arena, Inventory *inventory, Device device, cl_device_id handle) {
    describe_device(arena, &device, handle);
    const char *missing = missing_feature(arena, &device, handle);
    if (resource_error || !*device.name || !device.compute_units || !device.max_group_size ||
        !device.memory_bytes || !device.max_allocation_bytes)
        add_issue(arena, inventory, DRIVER_QUERY_FAILED, device.platform,
                  "has a device that does not state its name or limits", resource_error);
    else if (missing)
        add_issue(arena, inventory, DRIVER_UNSUPPORTED_DEVICE, device.name,
                  arena_format(arena, "cannot be measured, since it lacks %s", missing), CL_SUCCESS);
    else
        *ARENA_PUSH(arena, inventory->devices.items, inventory->devices.count) = device;
}

static void add_platform(Arena *arena, Inventory *inventory, cl_platform_id platform) {
    int64_t index = inventory->platform_count++;
    resource_error = CL_SUCCESS;
    Device device = {.platform_index = index, .loader_index = index, .driver_file = ""};
    for (size_t i = 0; i < COUNT_OF(platform_texts); i++)
        *(const char **)((char *)&device + platform_texts[i].offset) =
            query_text(arena, platform, nullptr, platform_texts[i].query);
    cl_device_id handles[MOST_DEVICES];
    cl_int code;
    size_t count = list_devices(platform, handles, &code);
    if (!count && (code == CL_SUCCESS || code == CL_DEVICE_NOT_FOUND))
        add_issue(arena, inventory, DRIVER_NO_DEVICES, device.platform, "has no devices", CL_SUCCESS);
    else if (!count)
        add_issue(arena, inventory, DRIVER_QUERY_FAILED, device.platform, "cannot list its devices", code);
    cl_int platform_error = resource_error;
    for (size_t i = 0; i < count; i++) {
        resource_error = platform_error;
        device.device_index = (int64_t)i;
        add_device(arena, inventory, device, handles[i]);
    }
}

/* Reports the registered drivers that do not load, which the loader skips silently. */
static void add_unloadable(Arena *arena, Inventory *inventory) {
    Registry drivers = registry_read(arena);
    for (size_t i = 0; i < drivers.count; i++)
        if (*drivers.items[i].library && !dlopen(drivers.items[i].library, RTLD_LAZY))
            add_issue(arena, inventory, DRIVER_DOES_NOT_LOAD, drivers.items[i].library,
                      arena_format(arena, "does not load: %s", dlerror()), CL_SUCCESS);
}

Inventory discovery_list(Arena *arena) {
    static constexpr int NO_PLATFORMS = -1001; /* cl_khr_icd */
    Inventory inventory = {};
    const char *fault = opencl_load(arena);
    if (fault) {
        DriverIssueKind kind = registry_chosen_library() ? DRIVER_BAD_LIBRARY_VARIABLE : DRIVER_NO_LIBRARY;
        add_issue(arena, &inventory, kind, "OpenCL", fault, CL_SUCCESS);
        return inventory;
    }
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_int code;
    size_t count = list_platforms(platforms, &code);
    if (code != CL_SUCCESS && code != NO_PLATFORMS)
        add_issue(arena, &inventory, DRIVER_QUERY_FAILED, "OpenCL", "cannot list its platforms", code);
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
        found = text_equal(query_text(&arena, nullptr, *handle, CL_DEVICE_NAME), device->name);
    }
    arena_free(&arena);
    return found;
}
