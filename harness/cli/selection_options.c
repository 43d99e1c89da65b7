#include "cli/selection_options.h"

#include <unistd.h>

#include "formats/reference.h"

const Option selection_options[] = {
    SELECTOR_OPTIONS,
    RUN_SELECTOR_OPTIONS,
    {"name", 0, "DEVICE=NAME", "show a device under this name"},
    {"reference", 0, nullptr, "add the reference figures that come with clsweep"},
    {},
};

static Strings comma_separated_words(Args *args, const char *name) {
    Strings given = args_all(args, name), words = {};
    for (size_t i = 0; i < given.count; i++) {
        Strings pieces = text_split(&args->arena, given.items[i], ",");
        if (!pieces.count)
            fail(EXIT_USAGE, "--%s needs a value", name);
        for (size_t j = 0; j < pieces.count; j++)
            *ARENA_PUSH(&args->arena, words.items, words.count) = pieces.items[j];
    }
    return words;
}

Filter selection_options_filter(Args *args) {
    const char *metric = args_text(args, "metric", nullptr);
    if (metric && !metric_require(metric)->work && args_has(args, "baseline"))
        fail(EXIT_USAGE, "--baseline shows relative speeds, and %s is no speed; leave one of the two out",
             metric);
    return (Filter){.devices = comma_separated_words(args, "device"),
                    .suites = comma_separated_words(args, "suite"),
                    .benchmarks = comma_separated_words(args, "benchmark"),
                    .sizes = comma_separated_words(args, "size"),
                    .runs = args_all(args, "run"),
                    .labels = args_all(args, "label"),
                    .names = args_all(args, "name"),
                    .metric = metric};
}

void selection_options_open(SelectionSources *choice, Args *args) {
    *choice = (SelectionSources){.filter = selection_options_filter(args)};
    bool needs_database = !args_has(args, "reference") || args_has(args, "db") || args_has(args, "run");
    if (needs_database || access(args_database(args), F_OK) == 0)
        choice->store = store_open(args_database(args), STORE_READ);
    if (choice->store) {
        store_map_file(choice->store);
        store_begin_snapshot(choice->store);
    }
    if (args_has(args, "reference"))
        choice->reference = reference_open();
}

Selection selection_options_load(const SelectionSources *choice, Args *args) {
    Selection selection = selection_load(choice->store, choice->reference, &args->arena, &choice->filter);
    selection_require_metric(&selection);
    if (!selection.benchmark_count)
        fail(EXIT_USAGE,
             "%s holds no result that passes all the filters; 'clsweep show' prints the latest run",
             args_database(args));
    return selection;
}

void selection_options_close(SelectionSources *choice) {
    if (choice->store)
        store_close(choice->store);
    if (choice->reference)
        store_close(choice->reference);
}
