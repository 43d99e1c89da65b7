#include "base/files.h"
#include "cli/measure.h"

#include "report/overview.h"

void gallery_draw(Store *store, const RunRecord *run, const char *folder);

static const Option options[] = {
    {"no-charts", 0, NULL, "draw no charts"},
    {0},
};

static ExitCode run_main(Args *args) {
    Campaign campaign = measure_campaign(args);
    const RunRecord *run = campaign_run(&campaign, &args->arena);
    overview_print(stdout, campaign.store, run, OVERVIEW_FEATURED);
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
    .details = "With no operand, every built-in suite.",
    .options = {measure_options, options, database_options},
    .main = run_main,
};
