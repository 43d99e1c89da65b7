/* Diagnoses the OpenCL loader and drivers. */
#pragma once

#include "doctor/doctor.h"

/* Explains the inventory's issues, tries each registered driver alone, and looks for vendors' libraries that
 * are installed but not registered. */
void doctor_examine_drivers(Doctor *doctor);
