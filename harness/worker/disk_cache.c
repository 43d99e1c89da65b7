#include "worker/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"

static constexpr int HASH_DIGITS = 16;

static const char *cache_folder(Arena *arena) {
    static const char *const places[][2] = {
        {"CLSWEEP_CACHE", ""}, {"XDG_CACHE_HOME", "/clsweep"}, {"HOME", "/.cache/clsweep"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *folder = getenv(places[i][0]);
        if (folder && *folder)
            return arena_format(arena, "%s%s", folder, places[i][1]);
    }
    return nullptr;
}

const char *disk_cache_program_path(Arena *arena, const Device *device, const Routine *routine) {
    /* PoCL has its own cache, which holds the code for each local size, and asking it for a binary compiles
     * every kernel again. A simulator needs the source for its reports. */
    const char *folder = cache_folder(arena);
    if (!folder || !routine->is_whole || device_is_pocl(device) || text_equal(device->type, "other"))
        return nullptr;
    const char *facts[] = {CLSWEEP_VERSION, device->platform, device->platform_version,
                           device->name,    device->driver,   device->opencl_version};
    uint64_t hash = routine->program_hash;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        hash = hash_text(hash, facts[i]);
    return arena_format(arena, "%s/%s.program", folder, hash_hex(arena, hash));
}

const char *disk_cache_answer_path(Arena *arena, uint64_t hash) {
    const char *folder = cache_folder(arena);
    return folder ? arena_format(arena, "%s/%s.answer", folder, hash_hex(arena, hash)) : nullptr;
}

void disk_cache_mark_used(const char *path) {
    utimensat(AT_FDCWD, path, nullptr, 0);
}

/* Only files with clsweep's own names are pruned, since the user may keep others in the folder. A `.part`
 * file is one that a builder was writing when it was stopped. */
static bool is_cache_file(const char *name, const char *ending) {
    const char *rest = name + strspn(name, "0123456789abcdef");
    return rest == name + HASH_DIGITS && text_starts_with(rest, ending) &&
           (!rest[strlen(ending)] || fnmatch(".*.part", rest + strlen(ending), 0) == 0);
}

typedef struct {
    const char *name;
    time_t used_s;
    off_t size_bytes;
} CacheFile;

static int latest_first(const void *left, const void *right) {
    time_t a = ((const CacheFile *)left)->used_s, b = ((const CacheFile *)right)->used_s;
    return (a < b) - (a > b);
}

static void prune_files(const char *ending, int64_t most_bytes) {
    Arena arena = {};
    const char *path = cache_folder(&arena);
    DIR *folder = path ? opendir(path) : nullptr;
    CacheFile *files = nullptr;
    size_t count = 0;
    struct stat facts;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (is_cache_file(entry->d_name, ending) &&
            fstatat(dirfd(folder), entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0)
            *ARENA_PUSH(&arena, files, count) =
                (CacheFile){arena_text(&arena, entry->d_name), facts.st_mtime, facts.st_size};
    if (count)
        qsort(files, count, sizeof *files, latest_first);
    int64_t total_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        total_bytes += files[i].size_bytes;
        if (total_bytes > most_bytes)
            unlinkat(dirfd(folder), files[i].name, 0);
    }
    if (folder)
        closedir(folder);
    arena_free(&arena);
}

void disk_cache_prune(void) {
    prune_files(".program", INT64_C(512) << 20);
    prune_files(".answer", INT64_C(4) << 30);
}
