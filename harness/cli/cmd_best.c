#include <string.h>

#include "cli/selection_options.h"
#include "query/ranking.h"
#include "report/summary/picks.h"

enum { FORMAT_JSON, FORMAT_HEADER };

static const Option options[] = {
    {"format", 0, "json|header|c",
     "JSON, or by either name a C header (default: json, or header for a FILE.h)"},
    {"json", 0, nullptr, "the same as --format json"},
    {"output", 'o', "FILE", "write it there instead"},
    {"common", 0, nullptr, "each benchmark's one best configuration across its devices and sizes"},
    {"prefix", 0, "TEXT", "what every macro's name starts with"},
    SELECTOR_OPTIONS,
    {},
};

static void add_topic(Arena *arena, Picks *picks, const BenchmarkGroup *benchmark_group, bool wants_common) {
    Results all = {};
    size_t first = picks->count;
    for (const SelectedResult *entry = benchmark_group->entries;
         entry < benchmark_group->entries + benchmark_group->count; entry++) {
        if (entry->absence || !(entry->result.trial.median_ns > 0))
            continue;
        Results trials = selection_trials(arena, entry);
        *ARENA_PUSH(arena, picks->items, picks->count) =
            (Pick){&entry->result, trials, entry->column->short_name, wants_common};
        for (size_t i = 0; i < trials.count && wants_common; i++)
            *ARENA_PUSH(arena, all.rows, all.count) = trials.rows[i];
    }
    if (!all.count)
        return;
    const Result *const *common = ranking_common(ranking_of(arena, all).items);
    for (size_t i = first; common && i < picks->count; i++)
        picks->items[i].result = common[i - first];
    if (!common) {
        note("%s: no configuration has a time on all its devices and sizes", benchmark_group->name);
        picks->count = first;
    }
}

static const char *macro_prefix(Args *args) {
    const char *prefix = args_text(args, "prefix", "");
    if (prefix[strspn(prefix, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")])
        fail(EXIT_USAGE, "--prefix takes letters, digits and underscores, not '%s'", prefix);
    return prefix;
}

static ExitCode best_main(Args *args) {
    if (args->operands.count > 1)
        fail(EXIT_USAGE, "best takes one run");
    const char *path = args_text(args, "output", nullptr), *prefix = macro_prefix(args);
    bool suggests_header = path && text_ends_with(path, ".h") && !args_has(args, "json");
    int format = args_choice(args, "format", suggests_header ? FORMAT_HEADER : FORMAT_JSON);
    Choice choice;
    selection_options_open(&choice, args);
    const RunRecord *run =
        store_find_run(choice.store, &args->arena, args->operands.count ? args->operands.items[0] : nullptr);
    const char *uuid = run->uuid;
    choice.filter.runs = (Strings){&uuid, 1};
    Selection selection = selection_options_load(&choice, args);
    Picks picks = {.store = choice.store};
    for (size_t i = 0; i < selection.benchmark_count; i++)
        add_topic(&args->arena, &picks, &selection.benchmark_groups[i], args_has(args, "common"));
    if (!picks.count)
        fail(EXIT_FINDING, "run %lld has no such winner; 'clsweep show %lld' says why", (long long)run->id,
             (long long)run->id);
    Text text = {};
    if (format == FORMAT_JSON)
        picks_write_json(&text, picks);
    else
        picks_write_header(&text, picks, prefix);
    selection_options_deliver(args, &text, path);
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
