#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/selection_options.h"
#include "formats/export.h"

static const Option options[] = {
    {"format", 'f', EXPORT_FORMATS, "csv by default, or json where the output's name ends so"},
    {"output", 'o', "FILE", "write here, not to standard output"},
    {"samples", 0, nullptr, "the raw times too: one row for each"},
    {"best", 0, nullptr, "only each problem's winner"},
    SELECTOR_OPTIONS,
    RUN_SELECTOR_OPTIONS,
    {},
};

static ExportRequest request_from(Args *args, const char *output) {
    ExportRequest request = {
        .format = (ExportFormat)args_choice(args, "format",
                                            text_ends_with(output, ".json") ? EXPORT_JSON : EXPORT_CSV),
        .filter = selection_options_filter(args),
        .only_winners = args_has(args, "best"),
        .with_samples = args_has(args, "samples"),
    };
    for (size_t i = 0; i < args->operands.count; i++)
        *ARENA_PUSH(&args->arena, request.filter.runs.items, request.filter.runs.count) =
            args->operands.items[i];
    return request;
}

/* -o is easily given where --db was meant. Call it before the store opens: closing a file drops its locks. */
static void refuse_database(const char *path) {
    struct stat facts;
    char start[16] = "";
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : nullptr;
    bool is_database = file && fgets(start, sizeof start, file) && text_equal(start, "SQLite format 3");
    if (file)
        fclose(file);
    if (is_database)
        fail(EXIT_USAGE, "%s is a database, and was left as it is; name another file with -o", path);
}

static char draft[4096];

static void remove_draft(void) {
    remove(draft);
}

/* A file is replaced only once the export is whole. A pipe or a link is written through. */
static void export_to_file(Args *args, Store *store, ExportRequest request, const char *path) {
    struct stat facts;
    bool is_replaced = lstat(path, &facts) != 0 || S_ISREG(facts.st_mode);

    if (is_replaced && file_make_folder(path_folder(&args->arena, path))) {
        snprintf(draft, sizeof draft, "%.4000s.%ld.part", path, (long)getpid());
        atexit(remove_draft);
    }
    FILE *out = fopen(*draft ? draft : path, "w");
    if (out)
        export_results(out, store, request);
    if (!out || fclose(out) != 0 || (*draft && rename(draft, path) != 0))
        fail(EXIT_ENVIRONMENT, "cannot write %s: %s", path, strerror(errno));
}

static ExitCode export_main(Args *args) {
    const char *output = args_text(args, "output", "-");
    ExportRequest request = request_from(args, output);
    refuse_database(output);
    Store *store = store_open(args_database(args), STORE_READ);
    if (text_equal(output, "-"))
        export_results(stdout, store, request);
    else
        export_to_file(args, store, request, output);
    store_close(store);
    return EXIT_OK;
}

const Command export_command = {
    .name = "export",
    .operands = "[RUN]...",
    .summary = "write results as CSV, JSON, T4 or Google Benchmark JSON",
    .details =
        "RUN is an id or a label. With none, csv and json take every run; t4 and gbench take the latest.",
    .options = {options, database_options},
    .main = export_main,
};
