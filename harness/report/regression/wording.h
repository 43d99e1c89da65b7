/* What cli/cmd_accept.c and cli/cmd_doctor.c still call. New code uses report/text/describe.h and
 * base/json.h. */
#pragma once

#include "report/text/describe.h"

#define wording_workload describe_workload

/* Appends `,"key":value`. */
void wording_json_text(Text *out, const char *key, const char *value);
