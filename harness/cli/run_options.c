#include "cli/run_options.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "cli/kernel_file.h"
#include "query/resume.h"
#include "report/terminal/progress.h"
#include "run/run_selection.h"
#include "supervisor/probe.h"

const Option run_options[] = {
    {"device", 'd', "SEL",
     "a comma-separated list of all, cpu, gpu, PLATFORM:DEVICE or part of a name (default: all)"},
    {"effort", 'e', "quick|normal|full", "how many sizes, configurations and samples (default: normal)"},
    {"set", 0, "NAME=V[,V...]", "replace a size, a tuning axis or local_size; tune a kernel file's define"},
    {"strategy", 0, "auto|exhaustive|random",
     "how to search (default: auto, which is exhaustive in a small space)"},
    {"budget", 0, "SECONDS", "limit the time for each problem on each device, including builds"},
    {"evaluations", 0, "N", "the most configurations that a search measures"},
    {"seed", 0, "N", "the search's random seed (default: 1)"},
    {"timeout", 0, "SECONDS", "stop a launch after this long (default: 30)"},
    {"build-timeout", 0, "SECONDS", "stop a build after this long (default: 180)"},
    {"label", 0, "TEXT", "name the run; runs with the same label form a history"},
    {"resume", 0, nullptr, "continue the latest unfinished run"},
    {"dump", 0, "DIR", "save each winner's outputs there, as .npy"},
    {"driver-output", 0, nullptr, "show what drivers and kernels print, on standard error"},
    {"quiet", 'q', nullptr, "show no progress"},
    KERNEL_FILE_OPTIONS,
    ANSWER_OPTIONS,
    {},
};

/* The options that a later command needs in order to repeat this one. */
static Strings repeatable_options(Args *args) {
    Strings options = {};
    for (size_t i = 0; i < args->given_count; i++) {
        const struct Given *given = &args->given[i];
        if (!text_equal(given->option->name, "db") && !text_equal(given->option->name, "resume"))
            *ARENA_PUSH(&args->arena, options.items, options.count) =
                arena_format(&args->arena, "--%s%s%s", given->option->name, given->value ? "=" : "",
                             given->value ? given->value : "");
    }
    return options;
}

static RunSelection selection_of_args(Args *args) {
    return (RunSelection){
        .targets = args->operands,
        .effort = effort_names[args_choice(args, "effort", EFFORT_NORMAL)],
        .sets = kernel_file_sets(args),
        .options = repeatable_options(args),
        .command = args->command->name,
        .kind = args_has(args, "from")     ? "from"
                : args_has(args, "finals") ? "finals"
                                           : "search",
        .shard = args_text(args, "shard", nullptr),
        .device = args_text(args, "device", "all"),
    };
}

const char *run_options_name(Arena *arena, const char *option) {
    option += strspn(option, "-");
    return arena_bytes(arena, option, strcspn(option, "="));
}

void run_options_prepend(Args *args, Strings options) {
    struct Given *given_now = args->given;
    size_t given_now_count = args->given_count;
    args->given_count = 0;
    for (size_t i = 0; i < options.count; i++)
        args_add(args, options.items[i]);
    for (size_t i = 0; i < given_now_count; i++)
        *ARENA_PUSH(&args->arena, args->given, args->given_count) = given_now[i];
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
    spec->progress = &progress_on_stderr;
    RunSelection selection = selection_of_args(args);
    spec->selection = run_selection_json(&args->arena, &selection, RUN_SELECTION_ALL);
    process_show_output(args_has(args, "driver-output"));
}

/* A run that continued with fewer devices, sizes or configurations than it began with would pass for a
 * complete one. So whatever is given now must match the stored run. Naming targets states a whole command, in
 * which the absence of --set, --shard, --from and --finals must match too. */
const char *run_options_resume_filter(Args *args) {
    unsigned members = RUN_SELECTION_COMMAND;
    if (args->operands.count)
        members |= RUN_SELECTION_TARGETS | RUN_SELECTION_KIND | RUN_SELECTION_SETS | RUN_SELECTION_SHARD;
    if (args_has(args, "from") || args_has(args, "finals"))
        members |= RUN_SELECTION_KIND;
    if (args_has(args, "set"))
        members |= RUN_SELECTION_SETS;
    if (args_has(args, "shard"))
        members |= RUN_SELECTION_SHARD;
    if (args_has(args, "device"))
        members |= RUN_SELECTION_DEVICE;
    if (args_has(args, "effort"))
        members |= RUN_SELECTION_EFFORT;
    RunSelection selection = selection_of_args(args);
    return run_selection_json(&args->arena, &selection, members);
}

void run_options_inherit(Args *args, Store *, const RunRecord *run) {
    RunSelection stored = run_selection_of(&args->arena, run);
    Strings all = stored.options, kept = {all.items, 0};
    for (size_t i = 0; i < all.count; i++)
        if (!args_has(args, run_options_name(&args->arena, all.items[i])))
            kept.items[kept.count++] = all.items[i];
    run_options_prepend(args, kept);
    if (!args->operands.count)
        args->operands = stored.targets;
}

static void find_run_to_resume(Args *args, RunSpec *spec) {
    if (access(args_database(args), F_OK) == 0) {
        spec->store = store_open(args_database(args), STORE_WRITE);
        spec->resumed = resume_find_run(spec->store, &args->arena, host_name(&args->arena),
                                        args_text(args, "label", nullptr), run_options_resume_filter(args));
    }
    if (spec->resumed) {
        run_options_inherit(args, spec->store, spec->resumed);
        read_options(args, spec);
    } else if (args->operands.count || args_has(args, "shard") || args_has(args, "from")) {
        note("--resume: no unfinished run matches this command, so a new run starts");
    } else {
        fail(EXIT_USAGE,
             "--resume: there is nothing to continue. %s has no unfinished '%s' command that ran on the host "
             "%s and matches these options. To start a new run, leave out --resume.",
             args_database(args), args->command->name, host_name(&args->arena));
    }
}

RunSpec run_options_read(Args *args) {
    RunSpec spec = {};
    read_options(args, &spec);
    if (args_has(args, "resume"))
        find_run_to_resume(args, &spec);
    spec.targets = kernel_file_targets(args);
    if (spec.dump_folder && !file_make_folder(spec.dump_folder))
        fail(EXIT_USAGE, "--dump: cannot make the folder %s: %s", spec.dump_folder, strerror(errno));
    Inventory inventory = probe_devices(&args->arena);
    probe_note_issues(inventory);
    spec.devices = device_select(&args->arena, inventory.devices, args_text(args, "device", "all"));
    spec.store = spec.store ? spec.store : store_open(args_database(args), STORE_WRITE);
    return spec;
}
