#include "base/hash.h"

#include <string.h>
#include <xxhash.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size_bytes) {
    return XXH3_64bits_withSeed(bytes, size_bytes, seed);
}

uint64_t hash_text(uint64_t seed, const char *text) {
    return hash_bytes(seed, text, strlen(text) + 1);
}

char *hash_hex(Arena *arena, uint64_t hash) {
    return arena_format(arena, "%016llx", (unsigned long long)hash);
}
