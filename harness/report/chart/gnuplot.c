#include "report/chart/gnuplot.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "report/chart/layout.h"
#include "report/chart/script.h"

extern char **environ;

bool gnuplot_is_ours(const char *path) {
    char start[sizeof SCRIPT_SIGNATURE] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return length == sizeof start - 1 && text_equal(start, SCRIPT_SIGNATURE);
}

static bool may_replace(const char *path) {
    if (access(path, F_OK) != 0 || gnuplot_is_ours(path))
        return true;
    note("%s is not clsweep's, and was left as it is; move it, or give the figure another name", path);
    return false;
}

static bool save(const char *path, const Text *text) {
    bool written = file_write(path, text->bytes, text->length);
    if (!written)
        note("cannot write %s: %s", path, strerror(errno));
    return written;
}

const char *gnuplot_save(Chart *chart, Canvas canvas, const char *stem, const char *formats) {
    const char *commands = arena_format(chart->arena, "%s.gp", stem),
               *data = arena_format(chart->arena, "%s.dat", stem);
    if (!may_replace(commands) || !may_replace(data))
        return NULL;
    layout_chart(chart, &canvas);
    Script script = {.chart = chart, .canvas = &canvas};
    script_write(&script, path_stem(chart->arena, commands), formats);
    bool saved = save(data, &script.data) && save(commands, &script.commands);
    text_free(&script.commands);
    text_free(&script.data);
    return saved ? commands : NULL;
}

/* Starts gnuplot on every `stride`th script from `first` on. Returns 0, or why it could not. */
static int start(Arena *arena, Strings scripts, size_t first, size_t stride, pid_t *process) {
    char **words = ARENA_NEW(arena, char *, scripts.count + 3);
    size_t count = 0;
    words[count++] = "gnuplot";
    words[count++] = "--default-settings";
    for (size_t i = first; i < scripts.count; i += stride) {
        /* To gnuplot, a name that begins with - is an option, and one with < or | a command. */
        const char *path = scripts.items[i];
        words[count++] =
            arena_format(arena, "%s%s", isalnum((unsigned char)*path) || *path == '/' ? "" : "./", path);
    }
    return posix_spawnp(process, words[0], NULL, NULL, words, environ);
}

static bool succeeded(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

GnuplotOutcome gnuplot_run(Strings scripts) {
    Arena arena = {0};
    size_t wanted = host_cores() < scripts.count ? host_cores() : scripts.count, started = 0;
    pid_t *processes = ARENA_NEW(&arena, pid_t, wanted);
    int error = 0;
    fflush(stdout);
    while (started < wanted && !(error = start(&arena, scripts, started, wanted, &processes[started])))
        started++;
    GnuplotOutcome outcome = !error ? GNUPLOT_DREW : error == ENOENT ? GNUPLOT_ABSENT : GNUPLOT_FAILED;
    for (size_t i = 0; i < started; i++)
        if (!succeeded(processes[i]))
            outcome = GNUPLOT_FAILED;
    arena_free(&arena);
    return outcome;
}

const char *gnuplot_trouble(GnuplotOutcome outcome) {
    return outcome == GNUPLOT_ABSENT ? "gnuplot is not installed (on Debian, the package gnuplot-nox)"
           : outcome == GNUPLOT_FAILED
               ? "gnuplot failed; clsweep needs version 5.4 or later, with the cairo terminals"
               : "";
}
