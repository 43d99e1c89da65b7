/* The folder that keeps built programs and computed answers between runs. It also carries programs from the
 * workers that build to the worker that measures. */
#pragma once

#include "model/device.h"
#include "suite/plan.h"

/* Returns the file for the routine's program on this device and driver, or nullptr if it is not cached. */
const char *disk_cache_program_path(Arena *arena, const Device *device, const Routine *routine);

/* Returns the file for the answer with this hash, or nullptr if there is no cache folder. */
const char *disk_cache_answer_path(Arena *arena, uint64_t hash);
/* Marks the file as just used, so that it is pruned last. */
void disk_cache_mark_used(const char *path);

/* Deletes the least recently used files until the programs fit in 512 MiB and the answers in 4 GiB. It needs
 * no lock: a reader gets a whole file or none, and makes a missing one again. */
void disk_cache_prune(void);
