#include "base/files.h"
#include "campaign/gaps.h"
#include "cli/from.h"
#include "cli/measure.h"
#include "report/gallery.h"
#include "report/insight.h"
#include "report/overview.h"

static const Option options[] = {
    {"from", 0, "RUN[:DEVICE]", "measure that run's winners here, and search nothing"},
    {"details", 0, NULL, "ties, what each axis is worth, and the best across devices and sizes, for all"},
    {"no-charts", 0, NULL, "draw no charts"},
    {0},
};

static ExitCode run_main(Args *args) {
    from_take_arguments(args);
    Campaign campaign = measure_campaign(args);
    from_choose(args, &campaign);
    const RunRecord *run = campaign_run(&campaign, &args->arena);
    gaps_fill(&campaign, run, args_has(args, "details"));
    overview_print(stdout, campaign.store, run, OVERVIEW_FEATURED);
    insight_print(stdout, campaign.store, run, args_has(args, "details"));
    fflush(stdout);
    if (!args_has(args, "no-charts"))
        gallery_draw(campaign.store, run, path_folder(&args->arena, args_database(args)));
    ExitCode code = campaign_exit_code(campaign.store, run);
    store_close(campaign.store);
    return code;
}

const Command run_command = {
    .name = "run",
    .operands = "[SUITE | SUITE/BENCHMARK | FILE.lua | FILE.cl]...",
    .summary = "measure suites or kernel files",
    .details =
        "With no operand, every built-in suite, or with --from that run's. A kernel file needs --global:\n"
        "  clsweep run blur.cl --global 4096x4096 --set TILE=8,16,32 --local TILE",
    .options = {measure_options, options, database_options},
    .main = run_main,
};
