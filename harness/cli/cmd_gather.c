#include <stdio.h>
#include <string.h>

#include "base/utf8.h"
#include "cli/run_options.h"
#include "report/text/table.h"
#include "run/exit_code.h"
#include "run/run_selection.h"
#include "run/shard.h"
#include "store/merge.h"
#include "store/results.h"
#include "store/runs.h"

extern const Command run_command;

/* Each is an option of `run` too, and is passed on to it. */
static const Option options[] = {
    {"device", 'd', "SEL", "measure the finals on these devices (default: as the shards did)"},
    {"label", 0, "TEXT", "name the run of the finals"},
    {"no-charts", 0, nullptr, "draw no charts"},
    {"quiet", 'q', nullptr, "show no progress"},
    {},
};

typedef struct {
    Store *store;
    Arena *arena;
    const RunRecord *last_added;
    const RunRecord **runs; /* of each shard, or nullptr */
    size_t count;
} SplitRun;

/* Returns the options that all shards of a split run must share. */
static Strings common_options(Strings all) {
    static const char *const per_shard[] = {
        "--shard=",         "--label=", "--dump=",     "--device=",      "--timeout=",
        "--build-timeout=", "--quiet",  "--no-charts", "--driver-output"};
    Strings common = {all.items, 0};
    for (size_t i = 0; i < all.count; i++) {
        bool is_common = true;
        for (size_t j = 0; j < COUNT_OF(per_shard); j++)
            is_common &= !text_starts_with(all.items[i], per_shard[j]);
        if (is_common)
            common.items[common.count++] = all.items[i];
    }
    return common;
}

/* The text is equal for the shards of one split run. */
static const char *describe_command(const SplitRun *split, const RunRecord *run) {
    RunSelection selection = run_selection_of(split->arena, run);
    Strings parts[] = {selection.targets, common_options(selection.options)};
    Text command = {};
    text_add(&command, "run");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (size_t j = 0; j < parts[i].count; j++)
            text_add(&command, " %s", parts[i].items[j]);
    text_add(&command, " --shard=I/%zu", shard_parse(selection.shard).count);
    return utf8_make_printable(text_finish(&command, split->arena), false);
}

static bool is_complete(const RunRecord *run) {
    return run && run->state == RUN_COMPLETE;
}

/* If a shard was run several times, its latest complete run is used. Runs that are no shards are ignored. */
static void add_shard_run(SplitRun *split, const RunRecord *run, const char *path) {
    Shard shard = shard_of_run(split->arena, run);
    if (!shard.count)
        return;
    if (!split->last_added) {
        split->count = shard.count;
        split->runs = ARENA_NEW(split->arena, const RunRecord *, shard.count);
    } else if (!text_equal(describe_command(split, run), describe_command(split, split->last_added))) {
        fail(EXIT_USAGE, "%s holds a shard of '%s', but another is of '%s'. Gather one split run at a time.",
             path, describe_command(split, run), describe_command(split, split->last_added));
    }
    split->last_added = run;
    const RunRecord **slot = &split->runs[shard.number - 1];
    if (!*slot || (is_complete(run) == is_complete(*slot) ? strcmp(run->started_at, (*slot)->started_at) > 0
                                                          : is_complete(run)))
        *slot = run;
}

static SplitRun merge_shards(Args *args) {
    /* Each database is opened first, so that a misspelt name stops the command before anything is merged. */
    for (size_t i = 0; i < args->operands.count; i++)
        store_close(store_open(args->operands.items[i], STORE_READ));
    SplitRun split = {store_open(args_database(args), STORE_WRITE), &args->arena, nullptr, nullptr, 0};
    for (size_t i = 0; i < args->operands.count; i++) {
        Ids ids = store_merge(split.store, split.arena, args->operands.items[i]).runs;
        for (size_t j = 0; j < ids.count; j++)
            add_shard_run(&split, store_read_run(split.store, split.arena, ids.items[j]),
                          args->operands.items[i]);
    }
    if (!split.last_added)
        fail(EXIT_USAGE, "none of these databases holds a run that was made with --shard. To join other "
                         "runs, use 'clsweep merge'.");
    return split;
}

/* Prints a line for each shard, and raises `*worst_code` to the most serious of their exit codes. Returns the
 * distinct sets of devices that the complete shards ran on. */
static Strings print_shards(const SplitRun *split, ExitCode *worst_code) {
    Table table = {split->arena, .alignment = "rrlrrll"};
    Strings machines = {};
    table_add_heading(&table, "shard|run|state|configurations|failed|host|devices");
    for (size_t i = 0; i < split->count; i++) {
        Arena arena = {};
        const RunRecord *run = split->runs[i];
        Results all = run ? store_results(split->store, &arena, (ResultScope){.run = run->id}) : (Results){};
        Text kinds = {};
        size_t failed = 0;
        for (size_t j = 0; j < all.count; j++) {
            const Result *row = &all.rows[j];
            failed += !status_has_time(row->trial.status) && row->trial.status != STATUS_SKIPPED;
            if (!j || row->device != row[-1].device)
                text_add(&kinds, "%s%s", kinds.length ? "; " : "",
                         shard_describe_device(&arena, row->device));
        }
        const char *machine = text_finish(&kinds, split->arena);
        table_add_format(&table, "%zu/%zu", i + 1, split->count);
        table_add(&table, run ? arena_format(split->arena, "%lld", (long long)run->id) : "");
        table_add(&table, run ? run_state_names[run->state] : "missing");
        table_add_format(&table, "%zu", all.count);
        table_add_format(&table, "%zu", failed);
        table_add(&table, run ? run->host : "");
        table_add(&table, machine);
        if (is_complete(run) && *machine)
            strings_add_distinct(split->arena, &machines, machine);
        ExitCode code = run ? run_exit_code(split->store, run) : EXIT_OK;
        *worst_code = code > *worst_code ? code : *worst_code;
        arena_free(&arena);
    }
    table_print(&table, stdout, 0);
    return machines;
}

static void require_all_complete(const SplitRun *split, const char *database) {
    Text unfinished = {};
    for (size_t i = 0; i < split->count; i++)
        if (!is_complete(split->runs[i]))
            text_add(&unfinished, " %zu/%zu", i + 1, split->count);
    if (!unfinished.length)
        return;
    store_close(split->store);
    fail(EXIT_FINDING,
         "no winner can be named, because these shards did not finish:%s. The results so far have been "
         "merged into %s. Run those shards again, then gather again.",
         text_finish(&unfinished, split->arena), database);
}

/* Turns `args` into the shards' own `run` command, with --finals in place of --shard. The options given to
 * `gather` come last, and so win. */
static void rewrite_as_finals_command(Args *args, const SplitRun *split) {
    Arena *arena = split->arena;
    RunSelection selection = run_selection_of(arena, split->last_added);
    Strings shard_options = selection.options, kept = {};
    for (size_t i = 0; i < shard_options.count; i++)
        if (!text_starts_with(shard_options.items[i], "--shard=") &&
            !text_starts_with(shard_options.items[i], "--budget="))
            *ARENA_PUSH(arena, kept.items, kept.count) = shard_options.items[i];
    args->command = &run_command;
    args->operands = selection.targets;
    run_options_prepend(args, kept);
    Text finals = {};
    for (size_t i = 0; i < split->count; i++)
        text_add(&finals, "%s%s", i ? "," : "--finals=", split->runs[i]->uuid);
    args_add(args, text_finish(&finals, arena));
}

static ExitCode gather_main(Args *args) {
    if (!args->operands.count)
        fail(EXIT_USAGE,
             "gather needs the shards' databases as operands; --db names the database to merge them into");
    SplitRun split = merge_shards(args);
    ExitCode shards_code = EXIT_OK;
    Strings machines = print_shards(&split, &shards_code);
    require_all_complete(&split, args_database(args));
    if (machines.count > 1)
        note("the shards ran on different kinds of device. Their times are not compared, and each shard's "
             "leaders are measured again here. A configuration that lost on another device is not tried on "
             "this one.");
    rewrite_as_finals_command(args, &split);
    store_close(split.store);
    putchar('\n');
    ExitCode code = run_command.main(args);
    if (shards_code != EXIT_OK)
        note("some configurations failed in the shards; 'clsweep show RUN' lists them for each shard's run");
    return code > shards_code ? code : shards_code;
}

const Command gather_command = {
    .name = "gather",
    .operands = "SHARD_DB...",
    .summary = "merge the shards of a split run, and name its winners",
    .details = "Each shard's leaders are measured again here, side by side. Run it in the folder where the "
               "shards ran.\n"
               "Exits 1, and names no winner, where a shard is missing or unfinished.",
    .options = {options, database_options},
    .main = gather_main,
};
