#include <stdio.h>

#include "cli/command.h"
#include "formats/import.h"
#include "formats/parse_date.h"

static const Option options[] = {
    {"label", 0, "TEXT", "the label of the imported runs, in place of the file's"},
    {"device", 0, "NAME", "the device, where the file names none"},
    {"host", 0, "NAME", "the host, where the file names none"},
    {"date", 0, "DATE", "when it was measured, where the file does not say"},
    {"source", 0, "TEXT", "where the figures were published; by default the file's name"},
    {"decimal", 0, "point|comma", "the decimal mark, where the file leaves 1,234 ambiguous"},
    {"dates", 0, "dmy|mdy", "day or month first, where the file leaves 01/02/2027 ambiguous"},
    {},
};

static ImportOptions read_options(Args *args) {
    static const char marks[] = {0, '.', ','};
    static const DateOrder orders[] = {DATES_UNKNOWN, DATES_DAY_FIRST, DATES_MONTH_FIRST};
    ImportOptions settings = {
        .label = args_text(args, "label", nullptr),
        .host = args_text(args, "host", nullptr),
        .device = args_text(args, "device", nullptr),
        .source = args_text(args, "source", nullptr),
        .locale = {.decimal_mark = marks[args_choice(args, "decimal", -1) + 1],
                   .date_order = orders[args_choice(args, "dates", -1) + 1]},
    };
    const char *date = args_text(args, "date", nullptr);
    if (date && parse_date(settings.locale, &args->arena, date, &settings.started_at) != PARSE_OK)
        fail(EXIT_USAGE, "--date takes a date such as 2027-01-31 or 2027-01-31T22:00:00Z, not '%s'", date);
    return settings;
}

static ExitCode import_main(Args *args) {
    if (!args->operands.count)
        fail(EXIT_USAGE, "import needs a file; see 'clsweep import --help'");
    ImportOptions settings = read_options(args);
    Store *store = store_open(args_database(args), STORE_WRITE);
    for (size_t i = 0; i < args->operands.count; i++) {
        ImportCounts counts = import_file(store, &args->arena, args->operands.items[i], settings);
        printf("%s: %zu result%s added%s\n", args->operands.items[i], counts.added,
               counts.added == 1 ? "" : "s",
               !counts.has_duplicates ? ""
               : counts.added         ? "; the rest were there already"
                                      : "; all were there already");
    }
    store_close(store);
    return EXIT_OK;
}

const Command import_command = {
    .name = "import",
    .operands = "FILE...",
    .summary = "add results from files of clsweep, clpeak, BabelStream or Google Benchmark",
    .details =
        "The format is recognised from the content; '-' is standard input. A CSV file needs only the\n"
        "columns started_at, device, benchmark and median_ns. Importing twice adds nothing, and a file\n"
        "with a bad row is not stored at all. T4 is export-only.",
    .options = {options, database_options},
    .main = import_main,
};
