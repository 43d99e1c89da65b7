#include "cli/remote_command.h"

#include <sys/stat.h>

#include "cli/from_run.h"
#include "cli/kernel_file.h"
#include "cli/run_options.h"
#include "model/settings.h"
#include "query/resume.h"
#include "remote/agent.h"
#include "remote/input_files.h"
#include "remote/job.h"
#include "run/conditions.h"
#include "store/annotations.h"
#include "store/runs.h"

static bool is_nightly(const Args *args) {
    return text_equal(args->command->name, "nightly");
}

/* The remote host prints the same notes about a kernel file, so they are suppressed here. */
static Targets read_targets_quietly(Args *args) {
    args_add(args, "--quiet");
    Targets targets = kernel_file_targets(args);
    args->given_count--;
    return targets;
}

void remote_command_check(Args *args) {
    Strings sent = args_all(args, "send");
    struct stat status;
    for (size_t i = 0; i < sent.count; i++)
        if (stat(sent.items[i], &status) != 0 || !S_ISREG(status.st_mode))
            fail(EXIT_USAGE, "--send %s: there is no such file", sent.items[i]);
    args_choice(args, "effort", EFFORT_NORMAL);
    kernel_file_sets(args);
    /* --from may add a kernel file's options later, so with it the targets cannot be checked yet. */
    if (!args_has(args, "from"))
        read_targets_quietly(args);
}

/* Returns the user's command line without the options that concern only the local host. Everything that the
 * remote command writes goes into the job's `folder`. */
static Strings remote_arguments(Args *args, const char *folder) {
    static const char *const local_options[] = {"on", "send", "db", "dump", "report", "output", "no-charts"};
    Arena *arena = &args->arena;
    Strings words = {};
    *ARENA_PUSH(arena, words.items, words.count) = args->command->name;
    for (const struct Given *given = args->given; given < args->given + args->given_count; given++) {
        bool is_sent = true;
        for (size_t i = 0; i < COUNT_OF(local_options); i++)
            is_sent &= !text_equal(given->option->name, local_options[i]);
        if (is_sent)
            *ARENA_PUSH(arena, words.items, words.count) =
                arena_format(arena, "--%s%s%s", given->option->name, given->value ? "=" : "",
                             given->value ? given->value : "");
    }
    *ARENA_PUSH(arena, words.items, words.count) = "--no-charts";
    *ARENA_PUSH(arena, words.items, words.count) = arena_format(arena, "--db=%s/" AGENT_DATABASE, folder);
    if (args_has(args, "dump"))
        *ARENA_PUSH(arena, words.items, words.count) = arena_format(arena, "--dump=%s/" AGENT_DUMPS, folder);
    *ARENA_PUSH(arena, words.items, words.count) = "--";
    for (size_t i = 0; i < args->operands.count; i++)
        *ARENA_PUSH(arena, words.items, words.count) = args->operands.items[i];
    return words;
}

/* Whether the results just fetched complete the run that --resume would have continued. */
static bool has_finished_while_disconnected(Args *args, const RemoteJob *job) {
    const RunRecord *run = job->finished;
    if (!run || !args_has(args, "resume") || !text_equal(run->label, args_text(args, "label", run->label)))
        return false;
    Arena *arena = &args->arena;
    const Json *selection = json_parse(arena, run->selection),
               *wanted = json_parse(arena, run_options_resume_filter(args));
    Strings keys = json_keys(arena, wanted);
    for (size_t i = 0; i < keys.count; i++)
        if (!text_equal(json_compact(arena, json_member(wanted, keys.items[i])),
                        json_compact(arena, json_member(selection, keys.items[i]))))
            return false;
    return true;
}

static void select_runs_to_send(Args *args, const RemoteJob *job, JobInputs *inputs) {
    Arena *arena = &args->arena;
    const char *label = args_text(args, "label", nullptr);
    if (is_nightly(args))
        inputs->history = store_runs(job->store, arena,
                                     (RunFilter){.host = job->host, .label = label, .state = RUNS_COMPLETE});
    if (is_nightly(args) || args_has(args, "resume"))
        inputs->unfinished = store_runs(
            job->store, arena, (RunFilter){.host = job->host, .label = label, .state = RUNS_UNFINISHED});
    const RunRecord *origin = from_run_pin_to_uuid(args, job->store);
    if (origin) {
        Ids *runs = origin->state == RUN_COMPLETE ? &inputs->history : &inputs->unfinished;
        *ARENA_PUSH(arena, runs->items, runs->count) = origin->id;
    }
}

static Targets find_input_files(Args *args, RemoteJob *job, JobInputs *inputs) {
    Devices devices = remote_job_devices(job, args_text(args, "device", "all"));
    Effort effort = (Effort)args_choice(args, "effort", EFFORT_NORMAL);
    input_files_begin(&args->arena);
    Targets targets = read_targets_quietly(args);
    for (size_t i = 0; i < devices.count; i++)
        input_files_plan(targets, &devices.items[i], effort, args_all(args, "set"));
    inputs->files = args_all(args, "send");
    input_files_end(&inputs->files);
    return targets;
}

/* Records the local git commit, since the copies on the remote host are in no repository. */
static void record_commit(Args *args, const RemoteJob *job, Targets targets) {
    const Setting *commit = settings_find(conditions_read(&args->arena, targets), "commit");
    if (commit)
        store_put_condition(job->store, job->finished->id, commit->name, commit->text);
}

static int run_job(Args *args, RemoteJob *job) {
    from_run_pin_to_uuid(args, job->store);
    JobInputs inputs = {.words = remote_arguments(args, job->folder)};
    /* From here on, `args` is changed just as the remote command will change its own arguments. */
    from_run_inherit_arguments(args);
    const RunRecord *resumed =
        resume_find_run(job->store, &args->arena, job->host, args_text(args, "label", nullptr),
                        run_options_resume_filter(args));
    if (resumed && args_has(args, "resume"))
        run_options_inherit(args, job->store, resumed);
    select_runs_to_send(args, job, &inputs);
    Targets targets = find_input_files(args, job, &inputs);
    int code = remote_job_run(job, &inputs);
    if (job->finished && is_nightly(args))
        record_commit(args, job, targets);
    if (!job->finished && code != EXIT_USAGE)
        note("%s: the finished results are in %s; run the same command with --resume to continue.",
             job->address, job->database);
    return code;
}

int remote_command_run(Args *args, const char *address, const char *dump_folder, int64_t *run) {
    RemoteJob job = {.address = address,
                     .store = store_open(args_database(args), STORE_WRITE),
                     .database = args_database(args),
                     .dump_folder = dump_folder,
                     .arena = &args->arena};
    remote_job_begin(&job);
    int code = EXIT_OK;
    if (has_finished_while_disconnected(args, &job)) {
        note("%s: the run had finished while the connection was down, and its results have been fetched",
             address);
        remote_job_end(&job);
    } else {
        code = run_job(args, &job);
    }
    *run = job.finished ? job.finished->id : 0;
    store_close(job.store);
    return code;
}
