/* Lists the devices by asking worker processes, so that a bad driver cannot crash the caller. */
#pragma once

#include "model/inventory.h"

/* Lists all devices, with their identities. A driver that crashes or hangs is reported as an issue, and the
 * other drivers are still listed. */
Inventory probe_devices(Arena *arena);

/* Lists the devices that one registered library offers when it is loaded alone, without their identities. */
Inventory probe_driver(Arena *arena, const char *library);

/* Prints one issue on standard error. */
void probe_note_issue(const DriverIssue *issue);
/* Prints all issues. A platform without devices is left out, unless there is no device at all. */
void probe_note_issues(Inventory inventory);
