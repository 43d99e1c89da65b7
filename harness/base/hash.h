/* Content hashes (XXH3). They are stored, so they are the same on every machine. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

/* Chain calls by passing the last result as `seed`; start with 0. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size_bytes);
uint64_t hash_text(uint64_t seed, const char *text);
char *hash_hex(Arena *arena, uint64_t hash);
