#include "report/chart/gnuplot.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/child.h"
#include "base/files.h"
#include "base/host.h"
#include "report/chart/layout.h"
#include "report/chart/script.h"

extern char **environ;

bool gnuplot_is_clsweep_file(const char *path) {
    char start[sizeof SCRIPT_SIGNATURE] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return length == sizeof start - 1 && text_equal(start, SCRIPT_SIGNATURE);
}

static bool may_replace(const char *path) {
    if (access(path, F_OK) != 0 || gnuplot_is_clsweep_file(path))
        return true;
    note("%s was not written by clsweep, and was left as it is; move it, or give the figure another name",
         path);
    return false;
}

/* Returns the formats that a script draws, or none if clsweep did not write it. */
static Strings read_formats(Arena *arena, const char *script) {
    constexpr size_t LARGEST_SCRIPT_BYTES = 1 << 28;
    const char *text =
        gnuplot_is_clsweep_file(script) ? file_read(arena, script, LARGEST_SCRIPT_BYTES, nullptr) : nullptr;
    const char *loop = text ? strstr(text, SCRIPT_LOOP) : nullptr,
               *list = loop ? loop + strlen(SCRIPT_LOOP) : "";
    return text_split(arena, arena_bytes(arena, list, strcspn(list, "'")), " ");
}

bool gnuplot_script_draws(const char *stem, const char *format) {
    Arena arena = {};
    Strings formats = read_formats(&arena, arena_format(&arena, "%s.gp", stem));
    bool draws = false;
    for (size_t i = 0; i < formats.count; i++)
        draws |= text_equal(formats.items[i], format);
    arena_free(&arena);
    return draws;
}

bool gnuplot_may_draw(const char *stem, const char *formats) {
    Arena arena = {};
    Strings pictures =
        text_split(&arena, gnuplot_is_clsweep_file(arena_format(&arena, "%s.gp", stem)) ? "" : formats, " ");
    bool is_free = true;
    for (size_t i = 0; i < pictures.count && is_free; i++)
        is_free = may_replace(arena_format(&arena, "%s.%s", stem, pictures.items[i]));
    arena_free(&arena);
    return is_free;
}

static bool write_or_note(const char *path, const Text *text) {
    bool written = file_write(path, text->bytes, text->length);
    if (!written)
        note("cannot write %s: %s", path, strerror(errno));
    return written;
}

const char *gnuplot_save(Chart *chart, Canvas canvas, const char *stem, const char *formats) {
    const char *commands = arena_format(chart->arena, "%s.gp", stem),
               *data = arena_format(chart->arena, "%s.dat", stem);
    if (!may_replace(commands) || !may_replace(data))
        return nullptr;
    layout_chart(chart, &canvas);
    Script script = {.chart = chart, .canvas = &canvas};
    script_write(&script, path_stem(chart->arena, commands), formats);
    bool saved = write_or_note(data, &script.data) && write_or_note(commands, &script.commands);
    text_free(&script.commands);
    text_free(&script.data);
    return saved ? commands : nullptr;
}

/* Removes GNUTERM, because an unknown terminal in it stops gnuplot 5, and gnuplot 6 keeps its options, such
 * as crop. Sets a UTF-8 locale, because without one, as under cron, gnuplot 6 warns about every script. */
static char **make_environment(Arena *arena) {
    char **kept = nullptr;
    size_t count = 0;
    for (char **variable = environ; *variable; variable++)
        if (!text_starts_with(*variable, "GNUTERM=") && !text_starts_with(*variable, "LC_ALL="))
            *ARENA_PUSH(arena, kept, count) = *variable;
    *ARENA_PUSH(arena, kept, count) = "LC_ALL=C.UTF-8";
    (void)ARENA_PUSH(arena, kept, count);
    return kept;
}

/* Starts gnuplot on every `stride`th script from `first` on. Returns 0, or an errno value. */
static int start_gnuplot(Arena *arena, Strings scripts, size_t first, size_t stride, pid_t *process) {
    const char **words = ARENA_NEW(arena, const char *, scripts.count + 3);
    size_t count = 0;
    words[count++] = "gnuplot";
    words[count++] = "--default-settings";
    for (size_t i = first; i < scripts.count; i += stride) {
        /* gnuplot takes a name that begins with - for an option, and one that begins with < or | for a
         * command. */
        const char *path = scripts.items[i];
        words[count++] =
            arena_format(arena, "%s%s", isalnum((unsigned char)*path) || *path == '/' ? "" : "./", path);
    }
    return child_start(&(ChildSpec){.words = words, .environment = make_environment(arena)}, process);
}

static bool has_ending(const char *path, const char *ending) {
    char tail[24];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t count = fseek(file, -(long)sizeof tail, SEEK_END) == 0 ? fread(tail, 1, sizeof tail, file) : 0;
    fclose(file);
    for (size_t at = 0; at + strlen(ending) <= count; at++)
        if (memcmp(tail + at, ending, strlen(ending)) == 0)
            return true;
    return false;
}

/* gnuplot ignores a write that fails, so this looks for the closing mark of each picture's format. */
static bool are_pictures_complete(Arena *arena, const char *script) {
    static const struct {
        const char *format, *extension, *ending;
    } files[] = {{"pdf", "pdf", "%%EOF"},
                 {"svg", "svg", "</svg>"},
                 {"png", "png", "IEND"},
                 {"tex", "tex", "\\endgroup"},
                 {"tex", "pdf", "%%EOF"}};
    Strings formats = read_formats(arena, script);
    int stem_length = (int)(strlen(script) - strlen(".gp"));
    for (size_t i = 0; i < formats.count; i++)
        for (size_t j = 0; j < COUNT_OF(files); j++)
            if (text_equal(formats.items[i], files[j].format) &&
                !has_ending(arena_format(arena, "%.*s.%s", stem_length, script, files[j].extension),
                            files[j].ending))
                return false;
    return true;
}

GnuplotOutcome gnuplot_run(Strings scripts) {
    Arena arena = {};
    size_t wanted = host_cores() < scripts.count ? host_cores() : scripts.count, started = 0;
    pid_t *processes = ARENA_NEW(&arena, pid_t, wanted);
    int error = 0;
    fflush(stdout);
    while (started < wanted &&
           !(error = start_gnuplot(&arena, scripts, started, wanted, &processes[started])))
        started++;
    GnuplotOutcome outcome = !error ? GNUPLOT_DREW : error == ENOENT ? GNUPLOT_ABSENT : GNUPLOT_FAILED;
    for (size_t i = 0; i < started; i++)
        if (!child_wait(processes[i]))
            outcome = GNUPLOT_FAILED;
    for (size_t i = 0; i < scripts.count && outcome == GNUPLOT_DREW; i++)
        if (!are_pictures_complete(&arena, scripts.items[i]))
            outcome = GNUPLOT_CUT_SHORT;
    arena_free(&arena);
    return outcome;
}

const char *gnuplot_explain(GnuplotOutcome outcome) {
    static const char *const explanations[] = {
        [GNUPLOT_DREW] = "",
        [GNUPLOT_ABSENT] = "gnuplot is not installed (on Debian, the package gnuplot-nox)",
        [GNUPLOT_FAILED] =
            "gnuplot failed; if it printed no other cause, install version 5.4 or later with cairo",
        [GNUPLOT_CUT_SHORT] = "gnuplot left a figure incomplete; check for a full disk",
    };
    return explanations[outcome];
}
