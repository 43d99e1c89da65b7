#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/selection_options.h"
#include "report/chart/gnuplot.h"
#include "report/chart/layout.h"
#include "report/plot/plot_kinds.h"
#include "report/plot/standard_charts.h"
#include "report/text/escape.h"

static const Option options[] = {
    {"output", 'o', "FILE", "write a .pdf, .svg, .png or .tex file (default: draw in the terminal)"},
    {"width", 0, "WIDTH", "one or two columns of a paper, or inches (default: what suits the figure)"},
    {"scale", 0, "auto|linear|log", "the scale of the axis that shows the rates (default: auto)"},
    {"baseline", 0, "DEVICE", "for compare: show speeds relative to this device"},
    {"x", 0, "AXIS", "for heatmap and unroll: a tuning axis or local_size; for scaling: a size"},
    {"y", 0, "AXIS", "for heatmap: the vertical axis"},
    METRIC_OPTION,
    {},
};

static const PlotKind *find_kind(Args *args) {
    Strings names = {};
    for (const PlotKind *kind = plot_kinds; kind->name; kind++) {
        if (strcasecmp(kind->name, args->operands.items[0]) == 0)
            return kind;
        *ARENA_PUSH(&args->arena, names.items, names.count) = kind->name;
    }
    fail(EXIT_USAGE, "no kind of figure is called '%s'; did you mean '%s'? See 'clsweep plot --help'.",
         args->operands.items[0], text_nearest(args->operands.items[0], names.items, names.count));
}

static PlotOptions read_plot_options(Args *args, const PlotKind *kind, const Filter *filter) {
    PlotOptions chosen = {
        .baseline = args_text(args, "baseline", nullptr),
        .x = args_text(args, "x", nullptr),
        .y = args_text(args, "y", nullptr),
        .scale = (PlotScale)args_choice(args, "scale", PLOT_SCALE_AUTO),
        .metric = filter->metric,
        .most_benchmarks = filter->benchmarks.count ? 0 : kind->most_benchmarks,
    };

    const char *unused = chosen.baseline && !kind->takes_baseline ? "baseline"
                         : chosen.metric && !kind->takes_metric   ? "metric"
                         : chosen.y && !kind->takes_y             ? "y"
                         : chosen.x && !kind->takes_x             ? "x"
                                                                  : nullptr;
    if (unused)
        fail(EXIT_USAGE, "plot %s has no use for --%s", kind->name, unused);
    return chosen;
}

static double read_width_pt(const Args *args, const Chart *chart) {
    const char *width = args_text(args, "width", layout_prefers_wide(chart) ? "two" : "one");
    if (strcasecmp(width, "one") == 0 || text_equal(width, "1"))
        return ONE_COLUMN_PT;
    if (strcasecmp(width, "two") == 0 || text_equal(width, "2"))
        return TWO_COLUMNS_PT;
    char *unit;
    double inches = strtod(width, &unit);
    if (!(inches >= 2.5 && inches <= 40) || (*unit && !text_equal(unit, "in")))
        fail(EXIT_USAGE, "--width takes one, two, or 2.5 to 40 inches, such as 3.5in; not '%s'", width);
    return 72 * inches;
}

static const char *format_from_extension(const char *path) {
    static const char *const extensions[] = {".pdf", ".svg", ".png", ".tex"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (text_ends_with(path, extensions[i]))
            return extensions[i] + 1;
    fail(EXIT_USAGE, "%s: the name must end in .pdf, .svg, .png or .tex, which gives the format", path);
}

/* `script` is nullptr if it could not be saved. `is_kept` says whether it stays on disk for the user to run.
 */
static ExitCode run_script(const char *script, bool is_kept) {
    GnuplotOutcome outcome = script ? gnuplot_run((Strings){&script, 1}) : GNUPLOT_DREW;
    if (outcome != GNUPLOT_DREW)
        note("%s%s%s", gnuplot_explain(outcome), is_kept ? ". To draw the figure later, run gnuplot on " : "",
             is_kept ? script : "");
    return script && outcome == GNUPLOT_DREW ? EXIT_OK : EXIT_ENVIRONMENT;
}

/* A LaTeX figure has two files: STEM.tex with the texts, and STEM.pdf with the graphic. Fails if LaTeX could
 * not include that PDF, or if it would replace a file of the user's. */
static void check_latex_graphic(Arena *arena, const char *stem) {
    const char *graphic = arena_format(arena, "%s.pdf", stem);
    if (strpbrk(stem, "%#\"\\{}") || strstr(stem, "^^") || !text_equal(stem, escape_line(arena, stem)))
        fail(EXIT_USAGE,
             "LaTeX could not include %s; give the figure a path without %%, #, \", \\, braces or control "
             "characters",
             graphic);
    if (access(graphic, F_OK) == 0 && !gnuplot_script_draws(stem, "tex") &&
        !gnuplot_script_draws(stem, "pdf"))
        fail(EXIT_USAGE,
             "%s.tex needs to write its graphic to %s, but clsweep did not write that file; move it, or give "
             "the figure another name",
             stem, graphic);
    note("%s.tex includes %s, which holds the graphic without its texts; keep the two together", stem,
         graphic);
}

static ExitCode draw_file(Args *args, Chart *chart, const char *path) {
    const char *format = format_from_extension(path),
               *stem = arena_bytes(&args->arena, path, strlen(path) - strlen(".pdf"));
    if (!text_equal(format, path + strlen(stem) + 1) || !*stem || text_ends_with(stem, "/"))
        fail(EXIT_USAGE,
             "%s: the file needs a name before its extension, and the extension must be in lower case", path);
    if (text_equal(format, "tex"))
        check_latex_graphic(&args->arena, stem);
    Canvas canvas = {.medium = text_equal(format, "tex") ? MEDIUM_LATEX : MEDIUM_GRAPHIC,
                     .width_pt = read_width_pt(args, chart)};
    return run_script(gnuplot_save(chart, canvas, stem, format), true);
}

static ExitCode draw_in_terminal(Args *args, Chart *chart) {
    constexpr int USUAL_COLUMNS = 100;
    constexpr int LEAST_COLUMNS = 60;
    constexpr int MOST_COLUMNS = 160;
    struct winsize window = {};
    int columns =
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col - 1 : USUAL_COLUMNS;
    columns = columns < LEAST_COLUMNS ? LEAST_COLUMNS : columns > MOST_COLUMNS ? MOST_COLUMNS : columns;
    const char *scratch = getenv("TMPDIR");
    char *folder = path_join(&args->arena, scratch && *scratch ? scratch : "/tmp", "clsweep-plot-XXXXXX");
    if (!mkdtemp(folder))
        fail(EXIT_ENVIRONMENT, "cannot make %s: %s", folder, strerror(errno));
    Canvas canvas = {.medium = MEDIUM_TERMINAL, .width_pt = columns * CHARACTER_PT};
    ExitCode code =
        run_script(gnuplot_save(chart, canvas, path_join(&args->arena, folder, "figure"), "text"), false);
    file_remove_tree(folder);
    putchar('\n');
    return code;
}

static ExitCode draw_one(Args *args, const PlotKind *kind, const SelectionSources *choice) {
    PlotOptions chosen = read_plot_options(args, kind, &choice->filter);
    Selection selection = selection_options_load(choice, args);
    Chart chart = {.arena = &args->arena};
    kind->build(&chart, &selection, &chosen);
    if (!chart.panel_count)
        fail(EXIT_USAGE, "nothing to draw: %s needs %s%s", kind->name, kind->needs,
             chosen.x || chosen.y ? ", with the axes named; 'clsweep show --configs' lists them" : "");
    if (chosen.most_benchmarks && selection.benchmark_count > chosen.most_benchmarks)
        note("%s draws at most %zu of the %zu benchmarks; choose which with --benchmark", kind->name,
             chosen.most_benchmarks, selection.benchmark_count);
    const char *path = args_text(args, "output", nullptr);
    return path ? draw_file(args, &chart, path) : draw_in_terminal(args, &chart);
}

static ExitCode draw_all(Args *args, const SelectionSources *choice) {
    for (const Option *option = options + 1; option->name; option++)
        if (args_has(args, option->name))
            fail(EXIT_USAGE, "plot all has no use for --%s", option->name);
    const char *folder = args_text(args, "output", path_folder(&args->arena, args_database(args)));
    Selection selection = selection_options_load(choice, args);
    return standard_charts_redraw(choice->store, &selection, folder) ? EXIT_OK : EXIT_ENVIRONMENT;
}

static ExitCode plot_main(Args *args) {
    if (args->operands.count != 1)
        fail(EXIT_USAGE, "plot takes one kind of figure, such as 'compare'; see 'clsweep plot --help'");
    const PlotKind *kind = strcasecmp(args->operands.items[0], "all") == 0 ? nullptr : find_kind(args);
    SelectionSources choice;
    selection_options_open(&choice, args);
    ExitCode code = kind ? draw_one(args, kind, &choice) : draw_all(args, &choice);
    selection_options_close(&choice);
    return code;
}

const Command plot_command = {
    .name = "plot",
    .operands = "KIND",
    .summary = "draw one figure",
    .details =
        "KIND is one of:\n"
        "  compare       devices side by side\n"
        "  scaling       rate against size\n"
        "  heatmap       two tuning axes, with the winner and the failures marked\n"
        "  unroll        rate against the work of each work-item\n"
        "  roofline      rate against arithmetic intensity\n"
        "  distribution  the samples of each winner\n"
        "  history       winners over time\n"
        "  portability   Pennycook's metric\n"
        "  all           the standard charts, beside the database or in the folder that -o names\n\n"
        "Each device and benchmark comes from the latest run that measured it. Beside FILE go a .gp and a\n"
        ".dat file, from which gnuplot alone draws it again.",
    .options = {options, selection_options, database_options},
    .main = plot_main,
};
