/* Finds the devices, through worker processes. */
#pragma once

#include "base/inventory.h"

/* With their identities. A driver that crashes or hangs is named among the absences, and hides no other. */
Inventory probe_devices(Arena *arena);

/* A driver that the ICD loader is told of. */
typedef struct {
    const char *file;    /* the .icd file, or the variable that names it */
    const char *library; /* "" where the file is empty or cannot be read */
} Registration;

Registration *probe_registrations(Arena *arena, size_t *count);

/* Notes each absence on standard error, but for platforms that merely have no devices. */
void probe_note_faults(Inventory inventory);
