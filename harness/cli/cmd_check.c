#include "cli/findings_options.h"
#include "query/findings.h"
#include "store/runs.h"

static ExitCode check_main(Args *args) {
    if (args->operands.count > 1)
        fail(EXIT_USAGE, "check takes one run; 'clsweep compare' takes two");
    Store *store = store_open(args_database(args), STORE_READ);
    store_begin_snapshot(store);
    const RunRecord *run =
        store_find_run(store, &args->arena, args->operands.count ? args->operands.items[0] : nullptr);
    Findings findings = findings_of(store, &args->arena, run);
    ExitCode code = findings_options_report(args, &findings);
    store_close(store);
    return code;
}

const Command check_command = {
    .name = "check",
    .operands = "[RUN]",
    .summary = "judge a run against its history",
    .details =
        "RUN is an id or a label; by default the latest run. Its history is the earlier runs of its label\n"
        "and host. Exits 1 for a regression, a shift of a whole device, and anything missing or failed.",
    .options = {findings_options, database_options},
    .main = check_main,
};
