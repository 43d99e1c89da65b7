#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/command_output.h"
#include "cli/selection_options.h"
#include "report/chart/gnuplot.h"
#include "report/page/page.h"
#include "report/paper/winners.h"

static const Option options[] = {
    {"output", 'o', "DIR", "write the report into this folder (default: report, beside the database)"},
    {},
};

static const struct {
    const char *name;
    TableFormat format;
} summaries[] = {{"summary.md", TABLE_MARKDOWN}, {"summary.tex", TABLE_LATEX}, {"summary.csv", TABLE_CSV}};

/* Fails if the report would replace a file of the user's. In a folder that holds an earlier report, files of
 * the report's names are taken to be clsweep's. */
static void check_folder(Arena *arena, const char *folder) {
    constexpr size_t LARGEST_PAGE_BYTES = 1 << 28;
    const char *page = file_read(arena, path_join(arena, folder, "index.html"), LARGEST_PAGE_BYTES, nullptr);
    if (page && strstr(page, PAGE_SIGNATURE))
        return;
    for (size_t i = 0; i <= COUNT_OF(summaries); i++) {
        const char *path = path_join(arena, folder, i ? summaries[i - 1].name : "index.html");
        if (access(path, F_OK) == 0)
            fail(EXIT_USAGE,
                 "%s is not part of a clsweep report, and was left as it is; name another folder with -o",
                 path);
    }
}

static ExitCode report_main(Args *args) {
    Arena *arena = &args->arena;
    const char *folder =
        args_text(args, "output", path_join(arena, path_folder(arena, args_database(args)), "report"));
    if (!*folder)
        fail(EXIT_USAGE, "-o needs a folder's name");
    check_folder(arena, folder);
    SelectionSources choice;
    selection_options_open(&choice, args);
    Selection selection = selection_options_load(&choice, args);
    StandardCharts charts = {.arena = arena, .folder = folder, .formats = "svg pdf", .is_thorough = true};
    standard_charts_save(&charts, &selection);
    GnuplotOutcome outcome = gnuplot_run(charts.scripts);
    const char *page = path_join(arena, folder, "index.html");
    Text out = {};
    page_write(&out, &selection, &charts, outcome == GNUPLOT_DREW);
    command_output_write(args, &out, page);
    for (size_t i = 0; i < COUNT_OF(summaries); i++) {
        winners_write(&out, &selection, nullptr, summaries[i].format, summaries[i].format == TABLE_CSV);
        command_output_write(args, &out, path_join(arena, folder, summaries[i].name));
    }
    selection_options_close(&choice);
    note("the report is %s%s%s", page,
         outcome == GNUPLOT_DREW ? "" : ", without its charts: ", gnuplot_explain(outcome));
    return outcome == GNUPLOT_DREW && !charts.has_failed ? EXIT_OK : EXIT_ENVIRONMENT;
}

const Command report_command = {
    .name = "report",
    .summary = "write a web page with all tables and charts",
    .details =
        "The page, index.html, works offline. Each device and benchmark comes from the latest run that\n"
        "measured it.",
    .options = {options, selection_options, database_options},
    .main = report_main,
};
