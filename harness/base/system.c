#include "base/system.h"

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static constexpr int LINE_BYTES = 256;

const char *system_path(Arena *arena, const char *path) {
    const char *root = getenv("CLSWEEP_SYSTEM_ROOT");
    return root ? arena_format(arena, "%s%s", root, path) : path;
}

Strings system_find(Arena *arena, const char *pattern) {
    Strings found = {};
    glob_t paths = {};
    size_t count = glob(system_path(arena, pattern), 0, nullptr, &paths) == 0 ? paths.gl_pathc : 0;
    for (size_t i = 0; i < count; i++)
        *ARENA_PUSH(arena, found.items, found.count) = arena_text(arena, paths.gl_pathv[i]);
    globfree(&paths);
    return found;
}

static bool read_line(const char *path, char line[LINE_BYTES]) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size_bytes = read(file, line, LINE_BYTES - 1);
    close(file);
    line[size_bytes > 0 ? size_bytes : 0] = '\0';
    line[strcspn(line, "\n")] = '\0';
    return *line;
}

const char *system_line(Arena *arena, const char *path) {
    char line[LINE_BYTES];
    return read_line(path, line) ? arena_text(arena, line) : nullptr;
}

double system_number(const char *path) {
    char line[LINE_BYTES], *end = line;
    double number = read_line(path, line) ? strtod(line, &end) : 0;
    return end > line && isfinite(number) ? number : (double)NAN;
}
