#include "base/files.h"
#include "cli/from_run.h"
#include "cli/remote_hosts.h"
#include "cli/run_options.h"
#include "cli/shard_options.h"
#include "report/plot/standard_charts.h"
#include "report/terminal/run_summary.h"
#include "report/terminal/tuning_summary.h"
#include "run/cross_measure.h"
#include "run/exit_code.h"
#include "run/run.h"

static const Option options[] = {
    {"from", 0, "RUN[:DEVICE]", "measure that run's winners here, without a search"},
    {"details", 0, nullptr,
     "for every benchmark, show ties, the effect of each axis, and the best across devices and sizes"},
    {"no-charts", 0, nullptr, "draw no charts"},
    REMOTE_OPTIONS,
    SHARD_OPTIONS,
    {},
};

static ExitCode report_run(Args *args, Store *store, const RunRecord *run, const char *subfolder) {
    run_summary_print(stdout, store, run, RUN_SUMMARY_FEATURED);
    if (args_has(args, "shard")) /* a shard shows nothing about the other configurations */
        return run_exit_code(store, run);
    tuning_summary_print(stdout, store, run, args_has(args, "details"));
    fflush(stdout);
    if (!args_has(args, "no-charts"))
        standard_charts_draw_run(
            store, run,
            remote_hosts_folder(&args->arena, path_folder(&args->arena, args_database(args)), subfolder));
    return run_exit_code(store, run);
}

static ExitCode run_main(Args *args) {
    if (args_has(args, "on"))
        return remote_hosts_measure(args, report_run);
    from_run_inherit_arguments(args);
    RunSpec spec = run_options_read(args);
    from_run_apply(args, &spec);
    shard_options_apply(args, &spec);
    RunRecord *run = run_measure(&spec, &args->arena);
    cross_measure(&spec, run, args_has(args, "details"));
    run_complete(&spec, run);
    ExitCode code = report_run(args, spec.store, run, nullptr);
    store_close(spec.store);
    return code;
}

const Command run_command = {
    .name = "run",
    .operands = "[SUITE | SUITE/BENCHMARK | FILE.lua | FILE.cl]...",
    .summary = "measure suites or kernel files",
    .details = "With no operand, measures every built-in suite, or with --from the suites of that run.\n"
               "A kernel file needs --global:\n"
               "  clsweep run blur.cl --global 4096x4096 --set TILE=8,16,32 --local TILE",
    .options = {run_options, options, database_options},
    .main = run_main,
};
