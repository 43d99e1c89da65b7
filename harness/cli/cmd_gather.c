#include <stdio.h>
#include <string.h>

#include "base/utf8.h"
#include "cli/run_options.h"
#include "query/filter.h"
#include "report/text/grid.h"
#include "run/review.h"
#include "run/shard.h"
#include "store/merge.h"
#include "store/resume.h"

extern const Command run_command;

/* Each is an option of `run` too, and is passed on to it. */
static const Option options[] = {
    {"device", 'd', "SEL", "where the winners are named (default: the shards' own selection)"},
    {"label", 0, "TEXT", "of the run that names them"},
    {"no-charts", 0, nullptr, "draw no charts"},
    {"quiet", 'q', nullptr, "show no progress"},
    {},
};

typedef struct {
    Store *store;
    Arena *arena;
    const RunRecord *latest;
    const RunRecord **runs; /* of each shard, or nullptr */
    size_t count;
} Split;

/* What the shards of one run have in common: all but where each ran and what it said. */
static Strings common_options(const Split *split, const RunRecord *run) {
    static const char *const own[] = {
        "--shard=",         "--label=", "--dump=",     "--device=",      "--timeout=",
        "--build-timeout=", "--quiet",  "--no-charts", "--driver-output"};
    Strings all = store_strings(split->store, split->arena, run->selection, "$.options"),
            common = {all.items, 0};
    for (size_t i = 0; i < all.count; i++) {
        bool is_common = true;
        for (size_t j = 0; j < COUNT_OF(own); j++)
            is_common &= !text_starts_with(all.items[i], own[j]);
        if (is_common)
            common.items[common.count++] = all.items[i];
    }
    return common;
}

static const char *command_of(const Split *split, const RunRecord *run) {
    Strings parts[] = {store_strings(split->store, split->arena, run->selection, "$.targets"),
                       common_options(split, run)};
    Text command = {};
    text_add(&command, "run");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (size_t j = 0; j < parts[i].count; j++)
            text_add(&command, " %s", parts[i].items[j]);
    text_add(&command, " --shard=I/%zu", shard_of_run(split->store, split->arena, run).count);
    return utf8_make_printable(text_finish(&command, split->arena), false);
}

static bool is_complete(const RunRecord *run) {
    return run && run->state == RUN_COMPLETE;
}

/* Of a shard that was sent several times, the latest complete run counts. */
static void enter(Split *split, const RunRecord *run, const char *path) {
    Shard shard = shard_of_run(split->store, split->arena, run);
    if (!shard.count)
        return;
    if (!split->latest) {
        split->count = shard.count;
        split->runs = ARENA_NEW(split->arena, const RunRecord *, shard.count);
    } else if (!text_equal(command_of(split, run), command_of(split, split->latest))) {
        fail(EXIT_USAGE, "%s holds a shard of '%s', but another is of '%s'. Gather one split run at a time.",
             path, command_of(split, run), command_of(split, split->latest));
    }
    split->latest = run;
    const RunRecord **slot = &split->runs[shard.number - 1];
    if (!*slot || (is_complete(run) == is_complete(*slot) ? strcmp(run->started_at, (*slot)->started_at) > 0
                                                          : is_complete(run)))
        *slot = run;
}

static Split merge_shards(Args *args) {
    for (size_t i = 0; i < args->operands.count; i++) /* a misspelt name stops it before anything is done */
        store_close(store_open(args->operands.items[i], STORE_READ));
    Split split = {store_open(args_database(args), STORE_WRITE), &args->arena, nullptr, nullptr, 0};
    for (size_t i = 0; i < args->operands.count; i++) {
        Ids ids = store_merge(split.store, split.arena, args->operands.items[i]).runs;
        for (size_t j = 0; j < ids.count; j++)
            enter(&split, store_read_run(split.store, split.arena, ids.items[j]), args->operands.items[i]);
    }
    if (!split.latest)
        fail(EXIT_USAGE, "none of these databases holds a run with --shard; 'clsweep merge' joins others");
    return split;
}

/* Prints a line for each shard. Returns the kinds of machine that the complete ones ran on. */
static Strings print_shards(const Split *split, ExitCode *gravest) {
    Grid grid = {.alignment = "rrlrrll"};
    Strings machines = {};
    grid_heading(&grid, "shard|run|state|configurations|failed|host|devices");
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
                text_add(&kinds, "%s%s", kinds.length ? "; " : "", shard_device_kind(&arena, row->device));
        }
        const char *machine = text_finish(&kinds, split->arena);
        grid_cell(&grid, "%zu/%zu", i + 1, split->count);
        grid_cell(&grid, "%s", run ? arena_format(&arena, "%lld", (long long)run->id) : "");
        grid_cell(&grid, "%s", run ? run_state_names[run->state] : "missing");
        grid_cell(&grid, "%zu", all.count);
        grid_cell(&grid, "%zu", failed);
        grid_cell(&grid, "%s", run ? run->host : "");
        grid_cell(&grid, "%s", machine);
        if (is_complete(run) && *machine)
            strings_add_distinct(split->arena, &machines, machine);
        ExitCode code = run ? review_exit_code(split->store, run) : EXIT_OK;
        *gravest = code > *gravest ? code : *gravest;
        arena_free(&arena);
    }
    grid_print(&grid, stdout, 0);
    return machines;
}

static void require_all(const Split *split, const char *database) {
    Text lacking = {};
    for (size_t i = 0; i < split->count; i++)
        if (!is_complete(split->runs[i]))
            text_add(&lacking, " %zu/%zu", i + 1, split->count);
    if (!lacking.length)
        return;
    store_close(split->store);
    fail(EXIT_FINDING,
         "no winner is named, since these shards did not finish:%s. What there is has been merged into %s. "
         "Run those again, then gather again.",
         text_finish(&lacking, split->arena), database);
}

/* The shards' own command, as a run of the finals; gather's options come last, and so win. */
static void become_finals(Args *args, const Split *split) {
    Arena *arena = split->arena;
    Strings words = store_strings(split->store, arena, split->latest->selection, "$.options"), kept = {};
    for (size_t i = 0; i < words.count; i++)
        if (!text_starts_with(words.items[i], "--shard=") && !text_starts_with(words.items[i], "--budget="))
            *ARENA_PUSH(arena, kept.items, kept.count) = words.items[i];
    args->command = &run_command;
    args->operands = store_strings(split->store, arena, split->latest->selection, "$.targets");
    run_options_put_first(args, kept);
    Text finals = {};
    for (size_t i = 0; i < split->count; i++)
        text_add(&finals, "%s%s", i ? "," : "--finals=", split->runs[i]->uuid);
    args_add(args, text_finish(&finals, arena));
}

static ExitCode gather_main(Args *args) {
    if (!args->operands.count)
        fail(EXIT_USAGE, "gather needs the shards' databases; --db names the one to gather them in");
    Split split = merge_shards(args);
    ExitCode shards_code = EXIT_OK;
    Strings machines = print_shards(&split, &shards_code);
    require_all(&split, args_database(args));
    if (machines.count > 1)
        note("the shards ran on unlike devices. Their times stay apart, and each one's leaders are measured "
             "again here; "
             "but a configuration that lost on another device was not tried on this one.");
    become_finals(args, &split);
    store_close(split.store);
    putchar('\n');
    ExitCode code = run_command.main(args);
    if (shards_code != EXIT_OK)
        note("configurations failed in the shards; 'clsweep show RUN' lists those of each");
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
