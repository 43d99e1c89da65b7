/* Finding the series whose outputs differ from those of its first night, or of its last accepted night. */
#pragma once

#include "query/finding_list.h"

/* Adds a FINDING_OUTPUT_CHANGED if that is true of the series of `winner`. */
void findings_add_changed_output(Findings *findings, const Result *winner);
