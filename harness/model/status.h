/* The outcome of measuring one configuration. */
#pragma once

#include <stdint.h>

typedef enum : uint8_t {
    STATUS_OK,
    STATUS_UNCHECKED,
    STATUS_SKIPPED,
    STATUS_BUILD_ERROR,
    STATUS_LAUNCH_ERROR,
    STATUS_WRONG,
    STATUS_CRASHED,
    STATUS_TIMEOUT,
    STATUS_BAD_TIMER,
    STATUS_DISPUTED,
    STATUS_NO_OUTPUT,
    STATUS_COUNT
} Status;

/* As the `results` view spells it. */
const char *status_name(Status status);
/* STATUS_COUNT for an unknown name. */
Status status_from_name(const char *name);
bool status_has_time(Status status);
/* It was launched, and its output failed a check. */
bool status_has_bad_output(Status status);
/* Whether it is a failure that the user should look at. A configuration that was skipped, or stopped for
 * being slow, is none. */
bool status_is_fault(Status status);
