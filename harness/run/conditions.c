#include "run/conditions.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/child.h"
#include "base/files.h"
#include "base/system.h"

/* Returns nullptr where `stream` is nullptr or empty. */
static const char *read_first_line_and_close(Arena *arena, FILE *stream) {
    char line[256];
    bool has_line = stream && fgets(line, sizeof line, stream);
    if (stream)
        fclose(stream);
    return has_line ? arena_bytes(arena, line, strcspn(line, "\n")) : nullptr;
}

/* The commit ends in "-dirty" where tracked files have changed. Returns nullptr outside a repository. */
static const char *read_git_commit(Arena *arena, const char *folder) {
    const char *words[] = {"git",     "-C",          folder,        "describe", "--always",
                           "--dirty", "--abbrev=64", "--exclude=*", nullptr};
    int pipe_ends[2];
    if (pipe(pipe_ends) != 0)
        return nullptr;
    pid_t git;
    ChildSpec child = {.words = words,
                       .redirects = {{STDOUT_FILENO, pipe_ends[1]}, {STDERR_FILENO, CHILD_DEV_NULL}}};
    bool has_started = child_start(&child, &git) == 0;
    close(pipe_ends[1]);
    const char *commit = read_first_line_and_close(arena, fdopen(pipe_ends[0], "r"));
    if (has_started)
        child_wait(git);
    return commit;
}

/* Adds the first line of each file that matches `pattern`, without duplicates. */
static void add_first_lines(Arena *arena, Strings *lines, const char *pattern) {
    Strings paths = system_find(arena, pattern);
    for (size_t i = 0; i < paths.count; i++) {
        const char *line = system_line(arena, paths.items[i]);
        if (line)
            strings_add_distinct(arena, lines, line);
    }
}

static void add_condition(Arena *arena, Settings *conditions, const char *name, Strings values) {
    Text text = {};
    for (size_t i = 0; i < values.count; i++)
        text_add(&text, "%s%s", i ? " " : "", values.items[i]);
    if (values.count)
        *ARENA_PUSH(arena, conditions->items, conditions->count) =
            (Setting){.name = name, .text = text_finish(&text, arena)};
}

static Strings read_highest_temperature(Arena *arena) {
    Strings zones = {}, hottest = {};
    add_first_lines(arena, &zones, "/sys/class/thermal/thermal_zone*/temp");
    double millidegrees = -INFINITY;
    for (size_t i = 0; i < zones.count; i++)
        millidegrees = fmax(millidegrees, strtod(zones.items[i], nullptr));
    if (zones.count)
        strings_add_distinct(arena, &hottest, arena_format(arena, "%.0f C", millidegrees / 1000));
    return hottest;
}

Settings conditions_read(Arena *arena, Targets targets) {
    Strings commits = {}, kernel = {}, governors = {}, load = {};
    for (const Target *target = targets.items; target < targets.items + targets.count; target++) {
        const char *commit =
            target->file.is_builtin ? nullptr : read_git_commit(arena, path_folder(arena, target->file.path));
        if (commit)
            strings_add_distinct(arena, &commits, commit);
    }
    struct utsname system;
    if (uname(&system) >= 0)
        strings_add_distinct(arena, &kernel, arena_format(arena, "%s %s", system.sysname, system.release));
    add_first_lines(arena, &governors, "/sys/devices/system/cpu/cpufreq/policy*/scaling_governor");
    add_first_lines(arena, &governors, "/sys/class/devfreq/*/governor");
    const char *averages = system_line(arena, system_path(arena, "/proc/loadavg"));
    if (averages)
        strings_add_distinct(arena, &load, arena_bytes(arena, averages, strcspn(averages, " ")));

    Settings conditions = {};
    add_condition(arena, &conditions, "commit", commits);
    add_condition(arena, &conditions, "os_kernel", kernel);
    add_condition(arena, &conditions, "governor", governors);
    add_condition(arena, &conditions, "load", load);
    add_condition(arena, &conditions, "temperature", read_highest_temperature(arena));
    return conditions;
}
