/* Findings that need no statistics: devices and series that are missing from a run, and those that failed. */
#pragma once

#include "query/finding_list.h"

/* Adds the findings of the kinds FINDING_MISSING and FINDING_FAILED. `findings->judged` must be complete. */
void findings_add_absences(Findings *findings);
