/* Built programs kept on disk, between runs and from a builder to the worker that measures. */
#pragma once

#include "base/device.h"
#include "suite/plan.h"

/* Where the routine's program is kept for this device and driver; NULL where it is not kept. */
const char *cache_path(Arena *arena, const Device *device, const Routine *routine);
