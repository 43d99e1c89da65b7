/* Diagnoses a stored run. */
#pragma once

#include "doctor/doctor.h"
#include "store/store.h"

/* Reports, for each device of the run, whether it was a GPU and whether throttling or a bad timer affected
 * it. */
void doctor_examine_run(Doctor *doctor, Store *store, const RunRecord *run);
