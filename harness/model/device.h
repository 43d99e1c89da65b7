/* A platform/device pair as plain data, so that code which loads no driver can use it. */
#pragma once

#include <stdint.h>

#include "base/json.h"
#include "base/text.h"

typedef struct {
    int64_t platform_index, device_index; /* as `clsweep devices` and --device count them */
    /* How a worker finds it: the loader's own platform number, among the drivers of `driver_file` alone where
     * that is not "". */
    int64_t loader_index;
    const char *driver_file;

    const char *platform, *platform_vendor, *platform_version;
    const char *name, *vendor, *driver, *opencl_version, *opencl_c_version, *extensions;
    const char *type;        /* cpu, gpu, accelerator or other */
    const char *pci_address; /* "" where the driver names none */
    int64_t version;         /* of OpenCL, on both platform and device: 110, 120, 300 */
    int64_t compute_units, clock_mhz, address_bits, timer_resolution_ns, float_vector_width;
    int64_t memory_bytes, max_allocation_bytes, cache_bytes, cache_line_bytes, constant_bytes, alignment_bits;
    int64_t local_memory_bytes, has_own_local_memory, has_unified_memory;
    int64_t max_group_size, max_group_x, max_group_y, max_group_z;
    int64_t has_images, max_image_buffer, max_image_width, max_image_height;
    int64_t max_volume_width, max_volume_height, max_volume_depth;
    int64_t nvidia_sm; /* compute capability, 90 for 9.0; 0 elsewhere */

    /* Worked out by device_identify. */
    const char *device_id, *hardware_id;
    const char *lock_id;      /* as hardware_id, but independent of the host's name; not sent to workers */
    int64_t last_cache_bytes; /* at least the true size, which GPU drivers understate */
    int64_t usable_bytes;     /* for all the buffers of a problem; never depends on free memory */
    int64_t uncached_bytes; /* a power of two: an array this large is read from memory, and six of them fit */
} Device;

typedef struct {
    Device *items;
    size_t count;
} Devices;

/* Every field of Device but lock_id, for code that treats them all alike. Ends with {}. */
typedef struct {
    const char *name;
    enum : uint8_t { FIELD_TEXT, FIELD_NUMBER, FIELD_FLAG } kind;
    size_t offset;
} DeviceField;
extern const DeviceField device_fields[];
const char **device_text(const Device *device, const DeviceField *field);
int64_t *device_number(const Device *device, const DeviceField *field);

bool device_has_extension(const Device *device, const char *extension);
bool device_is_pocl(const Device *device);
bool device_is_rusticl(const Device *device);
/* Whether its kernels compete for the host's cores. */
bool device_runs_on_host(const Device *device);
/* One member for each of device_fields, as `clsweep devices --json` prints it and a run stores it. */
Json *device_facts(Arena *arena, const Device *device);

/* Fills in the derived fields. `cpu_model` is the system's name for its processor, or nullptr. */
void device_identify(Arena *arena, Devices devices, const char *host, const char *cpu_model);

/* The devices that a --device value names. Fails with EXIT_ENVIRONMENT where any part of it matches nothing.
 */
Devices device_select(Arena *arena, Devices all, const char *selection);
