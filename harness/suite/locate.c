#include "suite/locate.h"

#include <stdlib.h>

#include "base/files.h"

static void (*path_watcher)(void *, const char *);
static void *watcher_context;

void locate_watch(void (*watcher)(void *context, const char *path), void *context) {
    path_watcher = watcher;
    watcher_context = context;
}

char *locate_file(Arena *arena, const char *folder, const char *name) {
    const char *root = getenv(LOCATE_ROOT_VARIABLE);
    char *path =
        root && *name == '/' ? arena_format(arena, "%s%s", root, name) : path_join(arena, folder, name);
    if (path_watcher)
        path_watcher(watcher_context, path);
    return path;
}
