/* Lists the platforms and devices of the OpenCL drivers. This loads the drivers, so only a worker process may
 * call it. */
#pragma once

#include "model/inventory.h"
#include "opencl/loader.h"

/* A platform that fails is reported as an issue, and the others are still listed. */
Inventory discovery_list(Arena *arena);

/* Finds the driver's handles for a device from such a list. Returns false if the device is gone. */
[[nodiscard]] bool discovery_find(const Device *device, cl_platform_id *platform, cl_device_id *handle);
