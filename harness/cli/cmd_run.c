#include "base/files.h"
#include "campaign/gaps.h"
#include "campaign/review.h"
#include "cli/away.h"
#include "cli/from.h"
#include "cli/measure.h"
#include "cli/sharing.h"
#include "report/plot/gallery.h"
#include "report/summary/insight.h"
#include "report/summary/overview.h"

static const Option options[] = {
    {"from", 0, "RUN[:DEVICE]", "measure that run's winners here, and search nothing"},
    {"details", 0, nullptr, "ties, what each axis is worth, and the best across devices and sizes, for all"},
    {"no-charts", 0, nullptr, "draw no charts"},
    AWAY_OPTIONS,
    SHARING_OPTIONS,
    {},
};

static ExitCode report(Args *args, Store *store, const RunRecord *run, const char *subfolder) {
    overview_print(stdout, store, run, OVERVIEW_FEATURED);
    if (args_has(args, "shard")) /* a share of the configurations shows nothing about the rest */
        return review_exit_code(store, run);
    insight_print(stdout, store, run, args_has(args, "details"));
    fflush(stdout);
    if (!args_has(args, "no-charts"))
        gallery_draw(store, run,
                     away_folder(&args->arena, path_folder(&args->arena, args_database(args)), subfolder));
    return review_exit_code(store, run);
}

static ExitCode run_main(Args *args) {
    if (args_has(args, "on"))
        return away_measure(args, report);
    from_take_arguments(args);
    Campaign campaign = measure_campaign(args);
    from_choose(args, &campaign);
    sharing_apply(args, &campaign);
    RunRecord *run = campaign_measure(&campaign, &args->arena);
    gaps_fill(&campaign, run, args_has(args, "details"));
    campaign_complete(&campaign, run);
    ExitCode code = report(args, campaign.store, run, nullptr);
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
