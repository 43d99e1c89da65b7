#include "cli/command_output.h"
#include "cli/selection_options.h"
#include "report/paper/setup.h"
#include "report/paper/winners.h"
#include "report/text/escape.h"

static const Option options[] = {
    {"output", 'o', "FILE", "write a .tex, .md or .csv file (default: standard output)"},
    {"format", 0, "markdown|latex|csv", "the format (default: that of FILE's extension, else markdown)"},
    {"layout", 0, "wide|long",
     "wide gives each device a column; long, the default for CSV, a row with its configuration"},
    {"baseline", 0, "DEVICE", "show speeds relative to this device"},
    METRIC_OPTION,
    {"setup", 0, nullptr, "write a paper's set-up paragraph instead of the table"},
    {},
};

static TableFormat read_format(Args *args, const char *path) {
    TableFormat implied = !path                          ? TABLE_MARKDOWN
                          : text_ends_with(path, ".tex") ? TABLE_LATEX
                          : text_ends_with(path, ".csv") ? TABLE_CSV
                                                         : TABLE_MARKDOWN;
    return (TableFormat)args_choice(args, "format", (int)implied);
}

static ExitCode table_main(Args *args) {
    const char *path = args_text(args, "output", nullptr), *baseline = args_text(args, "baseline", nullptr);
    TableFormat format = read_format(args, path);
    bool is_long = args_choice(args, "layout", format == TABLE_CSV);
    if (args_has(args, "setup") && format == TABLE_CSV)
        fail(EXIT_USAGE, "--setup writes a paragraph, so its format must be markdown or latex, not csv");
    SelectionSources choice;
    selection_options_open(&choice, args);
    Selection selection = selection_options_load(&choice, args);
    Text out = {};
    if (args_has(args, "setup"))
        text_add(&out, "%s\n",
                 (format == TABLE_LATEX ? escape_latex : escape_markdown)(&args->arena,
                                                                          setup_paragraph(&selection)));
    else
        winners_write(&out, &selection, baseline ? selection_find_column(&selection, baseline) : nullptr,
                      format, is_long);
    command_output_write(args, &out, path);
    selection_options_close(&choice);
    return EXIT_OK;
}

const Command table_command = {
    .name = "table",
    .summary = "write the winners as a LaTeX, Markdown or CSV table",
    .details =
        "Each device and benchmark comes from the latest run that measured it. A number has only the digits\n"
        "that its interval supports; 'clsweep export' has them all.",
    .options = {options, selection_options, database_options},
    .main = table_main,
};
