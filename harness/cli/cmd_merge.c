#include <stdio.h>

#include "cli/command.h"
#include "store/merge.h"

static ExitCode merge_main(Args *args) {
    if (!args->operands.count)
        fail(EXIT_USAGE, "merge needs the databases to copy from; --db names the one to copy into");
    /* Opening each source first makes a misspelt name fail before anything is merged. */
    for (size_t i = 0; i < args->operands.count; i++)
        store_close(store_open(args->operands.items[i], STORE_READ));
    Store *store = store_open(args_database(args), STORE_WRITE);
    for (size_t i = 0; i < args->operands.count; i++) {
        MergeOutcome outcome = store_merge(store, &args->arena, args->operands.items[i]);
        printf("%s: %zu run%s added, %zu brought up to date, %zu there already\n", args->operands.items[i],
               outcome.added, outcome.added == 1 ? "" : "s", outcome.advanced,
               outcome.runs.count - outcome.added - outcome.advanced);
    }
    store_close(store);
    return EXIT_OK;
}

const Command merge_command = {
    .name = "merge",
    .operands = "DB...",
    .summary = "copy the runs of other databases into this one",
    .details =
        "Merges can be repeated, in any order. If a run was still in progress, a later merge completes it.",
    .options = {database_options},
    .main = merge_main,
};
