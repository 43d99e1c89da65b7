#include "model/status.h"

#include <strings.h>

static const char *const names[STATUS_COUNT] = {
    "ok",      "unchecked", "skipped",   "build_error", "launch_error", "wrong",
    "crashed", "timeout",   "bad_timer", "disputed",    "no_output",
};

const char *status_name(Status status) {
    return status < STATUS_COUNT ? names[status] : "unknown";
}

Status status_from_name(const char *name) {
    Status status = STATUS_OK;
    while (status < STATUS_COUNT && strcasecmp(names[status], name) != 0)
        status++;
    return status;
}

bool status_has_time(Status status) {
    return status == STATUS_OK || status == STATUS_UNCHECKED;
}

bool status_has_bad_output(Status status) {
    return status == STATUS_WRONG || status == STATUS_DISPUTED || status == STATUS_NO_OUTPUT;
}

bool status_is_fault(Status status) {
    return status < STATUS_COUNT && !status_has_time(status) && status != STATUS_SKIPPED &&
           status != STATUS_TIMEOUT;
}
