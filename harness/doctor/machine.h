/* Diagnoses the machine: access to device files, and other load. */
#pragma once

#include "doctor/doctor.h"

/* Returns whether this user may read and write the file. */
bool doctor_may_open(const char *path);

/* Reports the GPUs' device files that this user may not open. */
void doctor_examine_access(Doctor *doctor);

/* Reports a busy machine. Call it first, before the other examinations add load of their own. */
void doctor_examine_load(Doctor *doctor);
