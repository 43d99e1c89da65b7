#include "cli/shard_options.h"

#include "run/shard.h"
#include "store/runs.h"

static void apply_shard(Args *args, RunSpec *spec, const char *text) {
    Shard shard = shard_parse(text);
    if (!shard.count)
        fail(EXIT_USAGE, "--shard takes I/N, such as 2/8, with I from 1 to N and N up to %zu; not '%s'",
             SHARD_MOST, text);
    Shard resumed = spec->resumed ? shard_of_run(&args->arena, spec->resumed) : shard;
    if (resumed.number != shard.number || resumed.count != shard.count)
        fail(EXIT_USAGE, "the unfinished run in %s is not shard %s; give each shard its own --db",
             args_database(args), text);
    shard_restrict_run(spec, &args->arena, shard);
    if (!spec->is_quiet)
        note("shard %zu of %zu: this run measures only some configurations. Use 'clsweep gather' on all "
             "shards to find the winners.",
             shard.number, shard.count);
}

static void apply_finals(Args *args, RunSpec *spec, const char *text) {
    Strings names = text_split(&args->arena, text, ",");
    const RunRecord **shards = ARENA_NEW(&args->arena, const RunRecord *, names.count);
    for (size_t i = 0; i < names.count; i++)
        shards[i] = store_find_run(spec->store, &args->arena, names.items[i]);
    shard_prepare_finals(spec, &args->arena, shards, names.count);
}

void shard_options_apply(Args *args, RunSpec *spec) {
    const char *shard = args_text(args, "shard", nullptr), *finals = args_text(args, "finals", nullptr);
    if ((shard || finals) && args_has(args, "shard") + args_has(args, "finals") + args_has(args, "from") > 1)
        fail(EXIT_USAGE, "--shard, --finals and --from each choose what is measured; give only one of them");
    if (shard)
        apply_shard(args, spec, shard);
    if (finals)
        apply_finals(args, spec, finals);
}
