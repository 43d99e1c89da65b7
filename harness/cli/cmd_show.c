#include "cli/command.h"
#include "report/terminal/run_summary.h"
#include "report/terminal/tuning_summary.h"
#include "store/runs.h"

static const Option options[] = {
    {"sizes", 0, nullptr, "show the winner at every size, not only at the featured ones"},
    {"configs", 0, nullptr, "show every configuration"},
    {"details", 0, nullptr,
     "for every benchmark, show ties, each axis's effect and the best across devices and sizes"},
    {},
};

static ExitCode show_main(Args *args) {
    if (args->operands.count > 1)
        fail(EXIT_USAGE, "show takes one run; 'clsweep compare' takes two");
    Store *store = store_open(args_database(args), STORE_READ);
    store_map_file(store);
    store_begin_snapshot(store);
    const RunRecord *run =
        store_find_run(store, &args->arena, args->operands.count ? args->operands.items[0] : nullptr);
    RunSummaryDetail detail = args_has(args, "sizes") ? RUN_SUMMARY_SIZES : RUN_SUMMARY_FEATURED;
    run_summary_print(stdout, store, run, args_has(args, "configs") ? RUN_SUMMARY_CONFIGS : detail);
    tuning_summary_print(stdout, store, run, args_has(args, "details"));
    store_close(store);
    return EXIT_OK;
}

const Command show_command = {
    .name = "show",
    .operands = "[RUN]",
    .summary = "print a stored run",
    .details = "RUN is an id or a label; by default the latest run.",
    .options = {options, database_options},
    .main = show_main,
};
