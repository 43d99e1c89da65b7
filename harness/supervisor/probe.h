/* Finds the devices, through worker processes. */
#pragma once

#include "model/inventory.h"

/* With their identities. A driver that crashes or hangs is named among the absences, and hides no other. */
Inventory probe_devices(Arena *arena);

/* What one of the registry's libraries offers when it is alone, without identities. */
Inventory probe_driver(Arena *arena, const char *library);

/* Notes each absence on standard error, but for platforms that merely have no devices. */
void probe_note_faults(Inventory inventory);
