/* Diagnoses Arm's Mali library against its kernel driver. */
#pragma once

#include "doctor/doctor.h"

/* Explains why a Mali library offers no device. `error` is the OpenCL error that it returned, or 0. */
void doctor_examine_mali(Doctor *doctor, const char *library, int64_t error);
