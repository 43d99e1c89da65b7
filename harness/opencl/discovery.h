/* Asks the drivers what they have. This loads them, so only a worker process calls it. */
#pragma once

#include "model/inventory.h"
#include "opencl/loader.h"

/* A platform that fails is reported with its fault, and hides no other. */
Inventory discovery_list(Arena *arena);

/* The driver's handles for a device of such a list. False where it is gone. */
bool discovery_find(const Device *device, cl_platform_id *platform, cl_device_id *handle);
