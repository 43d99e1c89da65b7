/* How the reason of an Absence begins, for each kind that `doctor` knows a fix for. */
#pragma once

#define ABSENCE_NO_LIBRARY "there is no OpenCL library"
#define ABSENCE_BAD_CHOICE "CLSWEEP_OPENCL_LIBRARY"
#define ABSENCE_UNLOADABLE "does not load"
#define ABSENCE_EMPTY "has no devices"
#define ABSENCE_UNSUPPORTED "cannot be measured, since it lacks"
#define ABSENCE_CRASHED "crashed while being listed"
#define ABSENCE_HUNG "hung while being listed"
