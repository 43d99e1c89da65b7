#include "cli/run_options.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "cli/kernel_file.h"
#include "store/resume.h"
#include "supervisor/probe.h"

const Option run_options[] = {
    {"device", 'd', "SEL",
     "a comma list of all, cpu, gpu, PLATFORM:DEVICE or a piece of a name (default: all)"},
    {"effort", 'e', "quick|normal|full", "how many sizes, configurations and samples (default: normal)"},
    {"set", 0, "NAME=V[,V...]", "replace a size, a tuning axis or local_size; tune a kernel file's define"},
    {"strategy", 0, "auto|exhaustive|random",
     "how to search (default: auto, which measures a small space whole)"},
    {"budget", 0, "SECONDS", "for each problem and device, building included"},
    {"evaluations", 0, "N", "the most configurations that a search measures"},
    {"seed", 0, "N", "of the search (default: 1)"},
    {"timeout", 0, "SECONDS", "stop a launch after this long (default: 30)"},
    {"build-timeout", 0, "SECONDS", "stop a build after this long (default: 180)"},
    {"label", 0, "TEXT", "name the run; runs of one label make a history"},
    {"resume", 0, nullptr, "go on with the latest unfinished run"},
    {"dump", 0, "DIR", "save each winner's outputs there, as .npy"},
    {"driver-output", 0, nullptr, "show what drivers and kernels print, on standard error"},
    {"quiet", 'q', nullptr, "show no progress"},
    KERNEL_FILE_OPTIONS,
    ANSWER_OPTIONS,
    {},
};

static void add_list(Text *json, const char *key, Strings items) {
    text_add(json, "\"%s\":[", key);
    for (size_t i = 0; i < items.count; i++) {
        text_add(json, "%s", i ? "," : "");
        text_add_json(json, items.items[i]);
    }
    text_add(json, "],");
}

static void add_text(Text *json, const char *key, const char *text) {
    text_add(json, "\"%s\":", key);
    text_add_json(json, text);
    text_add(json, ",");
}

static const char *finish_object(Text *json, Arena *arena) {
    json->length -= json->bytes[json->length - 1] == ',';
    text_add(json, "}");
    return text_finish(json, arena);
}

/* What chooses the configurations. A run goes on only as the same kind, or it would pass for a whole one. */
static const char *kind_of(const Args *args) {
    return args_has(args, "from") ? "from" : args_has(args, "finals") ? "finals" : "search";
}

/* "options" holds what --resume needs to run the same again. */
static const char *selection_of(Args *args, const RunSpec *spec) {
    Strings options = {};
    for (size_t i = 0; i < args->given_count; i++) {
        const struct Given *given = &args->given[i];
        if (!text_equal(given->option->name, "db") && !text_equal(given->option->name, "resume"))
            *ARENA_PUSH(&args->arena, options.items, options.count) =
                arena_format(&args->arena, "--%s%s%s", given->option->name, given->value ? "=" : "",
                             given->value ? given->value : "");
    }
    Text json = {};
    text_add(&json, "{");
    add_list(&json, "targets", args->operands);
    add_list(&json, "set", spec->sets);
    add_list(&json, "options", options);
    add_text(&json, "command", args->command->name);
    add_text(&json, "kind", kind_of(args));
    add_text(&json, "shard", args_text(args, "shard", nullptr));
    add_text(&json, "device", args_text(args, "device", "all"));
    add_text(&json, "effort", effort_names[spec->effort]);
    return finish_object(&json, &args->arena);
}

const char *run_options_name(Arena *arena, const char *option) {
    option += strspn(option, "-");
    return arena_bytes(arena, option, strcspn(option, "="));
}

void run_options_put_first(Args *args, Strings options) {
    struct Given *own = args->given;
    size_t own_count = args->given_count;
    args->given_count = 0;
    for (size_t i = 0; i < options.count; i++)
        args_add(args, options.items[i]);
    for (size_t i = 0; i < own_count; i++)
        *ARENA_PUSH(&args->arena, args->given, args->given_count) = own[i];
}

static void read_options(Args *args, RunSpec *spec) {
    spec->effort = (Effort)args_choice(args, "effort", EFFORT_NORMAL);
    spec->sets = kernel_file_sets(args);
    spec->strategy = (Strategy)args_choice(args, "strategy", STRATEGY_AUTO);
    spec->seed = (uint64_t)args_integer(args, "seed", 1, 0, 1LL << 53);
    spec->most_evaluations = (size_t)args_integer(args, "evaluations", 0, 1, 1000000);
    spec->budget_s = args_real(args, "budget", 0, 0.001, 1e7);
    spec->deadlines = (Deadlines){args_real(args, "timeout", 30, 0.001, 1e7),
                                  args_real(args, "build-timeout", 180, 0.001, 1e7)};
    spec->label = args_text(args, "label", "");
    spec->dump_folder = args_text(args, "dump", nullptr);
    spec->is_quiet = args_has(args, "quiet");
    spec->selection = selection_of(args, spec);
    process_show_output(args_has(args, "driver-output"));
}

/* A run that went on with fewer devices or sizes than it began with would pass for a whole one. So what is
 * given must be as it was. */
const char *run_options_wanted(Args *args) {
    bool has_targets = args->operands.count > 0;
    Text json = {};
    text_add(&json, "{");
    add_text(&json, "command", args->command->name);
    if (has_targets || !text_equal(kind_of(args), "search"))
        add_text(&json, "kind", kind_of(args));
    if (has_targets)
        add_list(&json, "targets", args->operands);
    if (has_targets || args_has(args, "set"))
        add_list(&json, "set", kernel_file_sets(args));
    if (has_targets || args_has(args, "shard"))
        add_text(&json, "shard", args_text(args, "shard", nullptr));
    if (args_has(args, "device"))
        add_text(&json, "device", args_text(args, "device", nullptr));
    if (args_has(args, "effort"))
        add_text(&json, "effort", effort_names[args_choice(args, "effort", EFFORT_NORMAL)]);
    return finish_object(&json, &args->arena);
}

void run_options_inherit(Args *args, Store *store, const RunRecord *run) {
    Strings all = store_strings(store, &args->arena, run->selection, "$.options"), kept = {all.items, 0};
    for (size_t i = 0; i < all.count; i++)
        if (!args_has(args, run_options_name(&args->arena, all.items[i])))
            kept.items[kept.count++] = all.items[i];
    run_options_put_first(args, kept);
    if (!args->operands.count)
        args->operands = store_strings(store, &args->arena, run->selection, "$.targets");
}

static void find_resumed(Args *args, RunSpec *spec) {
    if (access(args_database(args), F_OK) == 0) {
        spec->store = store_open(args_database(args), STORE_WRITE);
        spec->resumed = store_unfinished_run(spec->store, &args->arena, host_name(&args->arena),
                                             args_text(args, "label", nullptr), run_options_wanted(args));
    }
    if (spec->resumed) {
        run_options_inherit(args, spec->store, spec->resumed);
        read_options(args, spec);
    } else if (args->operands.count || args_has(args, "shard") || args_has(args, "from")) {
        note("there is no unfinished run of this kind, so a new one starts");
    } else {
        fail(EXIT_USAGE,
             "--resume: %s holds no unfinished '%s' of %s that fits these options. Without --resume, a new "
             "one starts.",
             args_database(args), args->command->name, host_name(&args->arena));
    }
}

RunSpec run_options_read(Args *args) {
    RunSpec spec = {};
    read_options(args, &spec);
    if (args_has(args, "resume"))
        find_resumed(args, &spec);
    spec.targets = kernel_file_targets(args);
    if (spec.dump_folder && !file_make_folder(spec.dump_folder))
        fail(EXIT_USAGE, "--dump: cannot make the folder %s: %s", spec.dump_folder, strerror(errno));
    Inventory inventory = probe_devices(&args->arena);
    probe_note_faults(inventory);
    spec.devices = device_select(&args->arena, inventory.devices, args_text(args, "device", "all"));
    spec.store = spec.store ? spec.store : store_open(args_database(args), STORE_WRITE);
    return spec;
}
