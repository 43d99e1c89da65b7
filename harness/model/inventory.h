/* What the OpenCL drivers of this machine offer, and what kept any of them from offering more. */
#pragma once

#include "model/device.h"

/* A platform that gave no device, or a library or driver that failed. */
typedef struct {
    const char *name;   /* of the platform, or the driver's file */
    const char *reason; /* "has no devices", "crashed while being listed (SIGSEGV)" */
    int64_t error;      /* the OpenCL error code, or 0 */
} Absence;

typedef struct {
    Devices devices;
    int64_t platform_count;
    Absence *absences;
    size_t absence_count;
} Inventory;
