#include <string.h>

#include "cli/command_output.h"
#include "cli/selection_options.h"
#include "query/ranking.h"
#include "report/best/best_header.h"
#include "report/best/best_json.h"
#include "store/runs.h"

/* In the order of --format, whose third choice is another name for the second. */
typedef enum : uint8_t { FORMAT_JSON, FORMAT_HEADER, FORMAT_C } BestFormat;

static const Option options[] = {
    {"format", 0, "json|header|c",
     "header and c both write a C header (default: json, or header if FILE ends in .h)"},
    {"json", 0, nullptr, "the same as --format json"},
    {"output", 'o', "FILE", "write to FILE instead of standard output"},
    {"common", 0, nullptr,
     "for each benchmark, the one configuration that is best across its devices and sizes"},
    {"prefix", 0, "TEXT", "start each macro's name with TEXT"},
    SELECTOR_OPTIONS,
    {},
};

/* Adds the winner of each of the benchmark's devices and sizes. With `wants_common`, each gets instead its
 * result for the one configuration that is best across them all. */
static void add_benchmark(Arena *arena, BestConfigs *configs, const BenchmarkGroup *benchmark,
                          bool wants_common) {
    Results all = {};
    size_t first = configs->count;
    for (const SelectedResult *selected = benchmark->results;
         selected < benchmark->results + benchmark->count; selected++) {
        if (selected->absence || !(selected->result.trial.median_ns > 0))
            continue;
        Results trials = selection_trials(arena, selected);
        *ARENA_PUSH(arena, configs->items, configs->count) =
            (BestConfig){&selected->result, trials, selected->column->short_name, wants_common};
        for (size_t i = 0; i < trials.count && wants_common; i++)
            *ARENA_PUSH(arena, all.rows, all.count) = trials.rows[i];
    }
    if (!all.count)
        return;
    const Result *const *common = ranking_best_overall(ranking_of(arena, all).items);
    for (size_t i = first; common && i < configs->count; i++)
        configs->items[i].result = common[i - first];
    if (!common) {
        note("%s: no configuration has a time on all its devices and sizes", benchmark->name);
        configs->count = first;
    }
}

static const char *read_macro_prefix(Args *args) {
    const char *prefix = args_text(args, "prefix", "");
    if (prefix[strspn(prefix, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")])
        fail(EXIT_USAGE, "--prefix takes letters, digits and underscores, not '%s'", prefix);
    return prefix;
}

static ExitCode best_main(Args *args) {
    if (args->operands.count > 1)
        fail(EXIT_USAGE, "best takes at most one run; see 'clsweep best --help'");
    const char *path = args_text(args, "output", nullptr), *prefix = read_macro_prefix(args);
    bool suggests_header = path && text_ends_with(path, ".h") && !args_has(args, "json");
    BestFormat format =
        (BestFormat)args_choice(args, "format", suggests_header ? FORMAT_HEADER : FORMAT_JSON);
    SelectionSources choice;
    selection_options_open(&choice, args);
    const RunRecord *run =
        store_find_run(choice.store, &args->arena, args->operands.count ? args->operands.items[0] : nullptr);
    const char *uuid = run->uuid;
    choice.filter.runs = (Strings){&uuid, 1};
    Selection selection = selection_options_load(&choice, args);
    BestConfigs configs = {};
    for (size_t i = 0; i < selection.benchmark_count; i++)
        add_benchmark(&args->arena, &configs, &selection.benchmark_groups[i], args_has(args, "common"));
    if (!configs.count)
        fail(EXIT_FINDING, "run %lld has no winner among the selected results; 'clsweep show %lld' says why",
             (long long)run->id, (long long)run->id);
    Text text = {};
    if (format == FORMAT_JSON)
        best_json_write(&text, configs);
    else
        best_header_write(&text, configs, prefix);
    command_output_write(args, &text, path);
    selection_options_close(&choice);
    return EXIT_OK;
}

const Command best_command = {
    .name = "best",
    .operands = "[RUN]",
    .summary = "print a run's winners as JSON or as a C header",
    .details = "RUN is an id or a label; by default the latest run.",
    .options = {options, database_options},
    .main = best_main,
};
