/* Built programs and computed answers kept on disk, between runs and from a builder to the worker that
 * measures. */
#pragma once

#include "model/device.h"
#include "suite/plan.h"

/* Where the routine's program is kept for this device and driver; nullptr where it is not kept. */
const char *cache_path(Arena *arena, const Device *device, const Routine *routine);

/* nullptr where there is no folder for it. */
const char *cache_answer_path(Arena *arena, uint64_t hash);
/* Makes the file the last to be pruned. */
void cache_note_use(const char *path);

/* Deletes the least recently used programs that do not fit in 512 MiB, and answers in 4 GiB. It needs no
 * lock: a file is read whole or not found, and one that is not found is built again. */
void cache_prune(void);
