/* Diagnoses one device by using it as `clsweep run` would. */
#pragma once

#include "doctor/doctor.h"

/* Runs a short kernel, checks its output and the timer, and reads the device's governor and temperature. */
void doctor_examine_device(Doctor *doctor, const Device *device);
