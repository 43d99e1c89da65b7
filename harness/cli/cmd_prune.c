#include <stdio.h>

#include "cli/command.h"
#include "store/samples.h"

static const Option options[] = {
    {"older-than", 0, "DAYS", "prune only the runs that are at least this old"},
    {"keep", 0, "RUNS", "do not prune this many latest runs of each label and host"},
    {"dry-run", 0, nullptr, "count the samples that would be dropped, and change nothing"},
    {},
};

static ExitCode prune_main(Args *args) {
    if (!args_has(args, "older-than") && !args_has(args, "keep"))
        fail(EXIT_USAGE, "prune needs --older-than DAYS, --keep RUNS or both");
    double days = args_real(args, "older-than", 0, 0, 1e6);
    long long kept_runs = args_integer(args, "keep", 0, 0, 1000000000);
    bool is_dry_run = args_has(args, "dry-run");
    Store *store = store_open(args_database(args), STORE_READ);
    PruneCounts pruned = store_prune_samples(store, days, kept_runs, is_dry_run);
    printf("%s %lld raw samples of %lld run%s; every summary stays\n", is_dry_run ? "would drop" : "dropped",
           (long long)pruned.samples, (long long)pruned.runs, pruned.runs == 1 ? "" : "s");
    store_close(store);
    return EXIT_OK;
}

const Command prune_command = {
    .name = "prune",
    .summary = "drop the raw samples of old runs, and keep every summary",
    .options = {options, database_options},
    .main = prune_main,
};
