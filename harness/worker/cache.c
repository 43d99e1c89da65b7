#include "worker/cache.h"

#include <stdlib.h>

#include "base/hash.h"

static const char *cache_folder(Arena *arena) {
    static const char *const places[][2] = {
        {"CLSWEEP_CACHE", ""}, {"XDG_CACHE_HOME", "/clsweep"}, {"HOME", "/.cache/clsweep"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *folder = getenv(places[i][0]);
        if (folder && *folder)
            return arena_format(arena, "%s%s", folder, places[i][1]);
    }
    return NULL;
}

const char *cache_path(Arena *arena, const Device *device, const Routine *routine) {
    /* PoCL keeps its own, with the code for each local size; asking it for a binary compiles every kernel
     * again. A simulator needs the source for its reports. */
    const char *folder = cache_folder(arena);
    if (!folder || !routine->is_whole || device_is_pocl(device) || text_equal(device->type, "other"))
        return NULL;
    const char *facts[] = {CLSWEEP_VERSION, device->platform, device->platform_version,
                           device->name,    device->driver,   device->opencl_version};
    uint64_t hash = routine->program_hash;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        hash = hash_text(hash, facts[i]);
    return arena_format(arena, "%s/%s.program", folder, hash_hex(arena, hash));
}
