#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/selection_options.h"
#include "formats/export.h"

static const Option options[] = {
    {"format", 'f', EXPORT_FORMATS, "the default is csv, or json if the output file ends in .json"},
    {"output", 'o', "FILE", "write here, not to standard output"},
    {"samples", 0, nullptr, "include the raw times, with one row for each sample"},
    {"best", 0, nullptr, "only each problem's winner"},
    SELECTOR_OPTIONS,
    RUN_SELECTOR_OPTIONS,
    {},
};

static ExportRequest read_request(Args *args, const char *output) {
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

/* Refuses to overwrite a database, since it is easy to type -o where --db was meant. Call this before the
 * store is opened, because closing a file drops the process's locks on it. */
static void refuse_database(const char *path) {
    struct stat status;
    char start[16] = "";
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : nullptr;
    bool is_database = file && fgets(start, sizeof start, file) && text_equal(start, "SQLite format 3");
    if (file)
        fclose(file);
    if (is_database)
        fail(EXIT_USAGE, "%s is a database, and was left as it is; name another file with -o", path);
}

static char temporary_path[4096];

static void remove_temporary_file(void) {
    remove(temporary_path);
}

/* A regular file is replaced only when the export is complete. A pipe or a link is written to directly. */
static void export_to_file(Args *args, Store *store, ExportRequest request, const char *path) {
    struct stat status;
    bool is_replaced = lstat(path, &status) != 0 || S_ISREG(status.st_mode);

    if (is_replaced && file_make_folder(path_folder(&args->arena, path))) {
        snprintf(temporary_path, sizeof temporary_path, "%.4000s.%ld.part", path, (long)getpid());
        atexit(remove_temporary_file);
    }
    FILE *out = fopen(*temporary_path ? temporary_path : path, "w");
    if (out)
        export_results(out, store, request);
    if (!out || fclose(out) != 0 || (*temporary_path && rename(temporary_path, path) != 0))
        fail(EXIT_ENVIRONMENT, "cannot write %s: %s", path, strerror(errno));
}

static ExitCode export_main(Args *args) {
    const char *output = args_text(args, "output", "-");
    ExportRequest request = read_request(args, output);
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
