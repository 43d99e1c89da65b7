/* The devices that this machine's OpenCL drivers offer, and the issues that kept other devices off the
 * list. */
#pragma once

#include "model/device.h"

typedef enum : uint8_t {
    DRIVER_NO_LIBRARY,           /* no OpenCL library was found */
    DRIVER_BAD_LIBRARY_VARIABLE, /* the library in $CLSWEEP_OPENCL_LIBRARY does not load */
    DRIVER_DOES_NOT_LOAD,        /* a registered driver's library does not load */
    DRIVER_NO_DEVICES,
    DRIVER_UNSUPPORTED_DEVICE, /* the device lacks a feature that clsweep needs */
    DRIVER_QUERY_FAILED,
    DRIVER_CRASHED,
    DRIVER_HUNG,
    DRIVER_ISSUE_KINDS
} DriverIssueKind;

/* A library, driver, platform or device that could not be used. */
typedef struct {
    DriverIssueKind kind;
    const char *name;   /* of the platform or the device, or the driver's file */
    const char *reason; /* for people, such as "has no devices" */
    int64_t error;      /* the OpenCL error code, or 0 */
} DriverIssue;

typedef struct {
    Devices devices;
    int64_t platform_count;
    DriverIssue *issues;
    size_t issue_count;
} Inventory;
