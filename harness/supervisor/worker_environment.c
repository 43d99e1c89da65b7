#include "supervisor/worker_environment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/host.h"
#include "base/text.h"

extern char **environ;

/* Builders pass their work on through the driver's own cache. If the user has switched that cache off, it is
 * switched on in a temporary folder. The run then still starts cold and leaves nothing behind. */
static const struct {
    const char *name, *off, *on, *folder;
} caches[] = {
    {"POCL_KERNEL_CACHE", "0", "1", "POCL_CACHE_DIR"},
    {"CUDA_CACHE_DISABLE", "1", "0", "CUDA_CACHE_PATH"},
};

static char scratch[4096];

static const char *scratch_folder(void) {
    if (!*scratch) {
        const char *base = getenv("TMPDIR");
        Arena arena = {};
        char *made = mkdtemp(arena_format(&arena, "%.4000s/clsweep-XXXXXX", base && *base ? base : "/tmp"));
        if (!made)
            fail(EXIT_ENVIRONMENT, "cannot make a temporary folder: %s. TMPDIR names where.",
                 strerror(errno));
        memcpy(scratch, made, strlen(made) + 1);
        arena_free(&arena);
    }
    return scratch;
}

void worker_environment_clean_up(void) {
    if (*scratch)
        file_remove_tree(scratch);
}

/* A nullptr value removes the variable. */
static void set_variable(Arena *arena, Strings *variables, const char *name, const char *value) {
    const char *prefix = arena_format(arena, "%s=", name);
    Strings others = {};
    for (size_t i = 0; i < variables->count; i++)
        if (!text_starts_with(variables->items[i], prefix))
            *ARENA_PUSH(arena, others.items, others.count) = variables->items[i];
    if (value)
        *ARENA_PUSH(arena, others.items, others.count) = arena_format(arena, "%s%s", prefix, value);
    *variables = others;
}

char **worker_environment_new(Arena *arena, const char *driver_file, bool only_builds) {
    Strings variables = {};
    for (char **variable = environ; *variable; variable++)
        *ARENA_PUSH(arena, variables.items, variables.count) = *variable;
    /* A driver that calls setlocale could otherwise switch the worker to decimal commas. */
    set_variable(arena, &variables, "LC_ALL", "C");
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        if (text_equal(getenv(caches[i].name), caches[i].off)) {
            set_variable(arena, &variables, caches[i].name, caches[i].on);
            set_variable(arena, &variables, caches[i].folder,
                         path_join(arena, scratch_folder(), caches[i].folder));
        }
    }
    /* Linux often wakes two of PoCL's threads on one core, which halves a short launch's rate. POCL_AFFINITY
     * pins thread i to core i, which is safe only if this process may use every core. Builders are not
     * pinned, because PoCL compiles in those threads and they would queue for one core. */
    if (!only_builds && !getenv("POCL_AFFINITY") && (long)host_cores() == sysconf(_SC_NPROCESSORS_CONF))
        set_variable(arena, &variables, "POCL_AFFINITY", "1");
    if (*driver_file) {
        const char *folder = path_join(arena, scratch_folder(), hash_hex(arena, hash_text(0, driver_file)));
        if (!file_write(path_join(arena, folder, "only.icd"), driver_file, strlen(driver_file)))
            fail(EXIT_ENVIRONMENT, "cannot write in %s: %s", folder, strerror(errno));
        set_variable(arena, &variables, "OCL_ICD_VENDORS", arena_format(arena, "%s/", folder));
        set_variable(arena, &variables, "OCL_ICD_FILENAMES", nullptr);
    }
    *ARENA_PUSH(arena, variables.items, variables.count) = nullptr;
    return (char **)variables.items;
}
