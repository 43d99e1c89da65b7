/* Shortening the name that a driver gives a device, for figures and tables. */
#pragma once

#include "base/memory.h"

/* Returns the model: "pthread-Intel(R) Xeon(R) Gold 6248 CPU" gives "Intel Xeon Gold 6248 CPU". */
char *device_name_model(Arena *arena, const char *name);
/* Returns only the words that identify the model: the same name gives "Xeon Gold 6248". */
char *device_name_short(Arena *arena, const char *name);
