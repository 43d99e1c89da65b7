#include "cli/remote_command.h"

#include <sys/stat.h>

#include "cli/from_run.h"
#include "cli/kernel_file.h"
#include "cli/remote_hosts.h"
#include "cli/run_options.h"
#include "model/settings.h"
#include "remote/agent.h"
#include "remote/input_files.h"
#include "remote/job.h"
#include "run/conditions.h"
#include "store/journal.h"
#include "store/old_json.h"
#include "store/resume.h"

static bool is_nightly(const Args *args) {
    return text_equal(args->command->name, "nightly");
}

/* The far side makes the same remarks on a kernel file, so here they are left out. */
static Targets targets_of(Args *args) {
    args_add(args, "--quiet");
    Targets targets = kernel_file_targets(args);
    args->given_count--;
    return targets;
}

void remote_command_check(Args *args) {
    Strings sent = args_all(args, "send");
    struct stat facts;
    for (size_t i = 0; i < sent.count; i++)
        if (stat(sent.items[i], &facts) != 0 || !S_ISREG(facts.st_mode))
            fail(EXIT_USAGE, "--send %s: there is no such file", sent.items[i]);
    args_choice(args, "effort", EFFORT_NORMAL);
    kernel_file_sets(args);
    if (!args_has(args, "from")) /* which may bring a kernel file's options */
        targets_of(args);
}

/* The user's command line, less what concerns only home. Whatever it writes stays in the job's folder. */
static Strings words_for(Args *args, const char *folder) {
    static const char *const at_home[] = {"on", "send", "db", "dump", "report", "output", "no-charts"};
    Arena *arena = &args->arena;
    Strings words = {};
    *ARENA_PUSH(arena, words.items, words.count) = args->command->name;
    for (const struct Given *given = args->given; given < args->given + args->given_count; given++) {
        bool travels = true;
        for (size_t i = 0; i < COUNT_OF(at_home); i++)
            travels &= !text_equal(given->option->name, at_home[i]);
        if (travels)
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

static const char *json_of(Arena *arena, const OldJson *json) {
    Text text = {};
    if (json)
        old_json_write(&text, json);
    return text_finish(&text, arena);
}

/* Whether the run to resume turns out to have ended while the link was down. */
static bool has_ended_meanwhile(Args *args, const RemoteJob *job) {
    const RunRecord *run = job->finished;
    if (!run || !args_has(args, "resume") || !text_equal(run->label, args_text(args, "label", run->label)))
        return false;
    Arena *arena = &args->arena;
    const OldJson *selection = old_json_parse(job->store, arena, run->selection);
    for (const OldJson *field = old_json_parse(job->store, arena, run_options_wanted(args))->first; field;
         field = field->next)
        if (!text_equal(json_of(arena, field), json_of(arena, old_json_member(selection, field->key))))
            return false;
    return true;
}

static void pick_runs(Args *args, const RemoteJob *job, JobInputs *cargo) {
    Arena *arena = &args->arena;
    const char *label = args_text(args, "label", nullptr);
    if (is_nightly(args))
        cargo->history = store_runs(job->store, arena,
                                    (RunFilter){.host = job->host, .label = label, .state = RUNS_COMPLETE});
    if (is_nightly(args) || args_has(args, "resume"))
        cargo->unfinished = store_runs(
            job->store, arena, (RunFilter){.host = job->host, .label = label, .state = RUNS_UNFINISHED});
    const RunRecord *origin = from_pin(args, job->store);
    if (origin) {
        Ids *runs = origin->state == RUN_COMPLETE ? &cargo->history : &cargo->unfinished;
        *ARENA_PUSH(arena, runs->items, runs->count) = origin->id;
    }
}

static Targets pack_files(Args *args, RemoteJob *job, JobInputs *cargo) {
    Devices devices = remote_job_devices(job, args_text(args, "device", "all"));
    Effort effort = (Effort)args_choice(args, "effort", EFFORT_NORMAL);
    input_files_open(&args->arena);
    Targets targets = targets_of(args);
    for (size_t i = 0; i < devices.count; i++)
        input_files_plan(targets, &devices.items[i], effort, args_all(args, "set"));
    cargo->files = args_all(args, "send");
    input_files_close(&cargo->files);
    return targets;
}

/* The copies over there are in no repository. */
static void record_commit(Args *args, const RemoteJob *job, Targets targets) {
    const Setting *commit = settings_find(conditions_read(&args->arena, targets), "commit");
    if (commit)
        journal_put_condition(job->store, job->finished->id, commit->name, commit->text);
}

static int go(Args *args, RemoteJob *job) {
    from_pin(args, job->store);
    JobInputs cargo = {.words = words_for(args, job->folder)};
    /* From here on, `args` becomes what the far side will make of those words. */
    from_take_arguments(args);
    const RunRecord *resumed = store_unfinished_run(
        job->store, &args->arena, job->host, args_text(args, "label", nullptr), run_options_wanted(args));
    if (resumed && args_has(args, "resume"))
        run_options_inherit(args, job->store, resumed);
    pick_runs(args, job, &cargo);
    Targets targets = pack_files(args, job, &cargo);
    int code = remote_job_run(job, &cargo);
    if (job->finished && is_nightly(args))
        record_commit(args, job, targets);
    if (!job->finished && code != EXIT_USAGE)
        note("%s: what was finished is in %s, and the same command with --resume goes on.", job->address,
             job->database);
    return code;
}

int remote_command_run(Args *args, const char *address, const char *subfolder, int64_t *run) {
    const char *dumps = args_text(args, "dump", nullptr);
    RemoteJob job = {.address = address,
                     .store = store_open(args_database(args), STORE_WRITE),
                     .database = args_database(args),
                     .dump_folder = dumps ? remote_hosts_folder(&args->arena, dumps, subfolder) : nullptr,
                     .arena = &args->arena};
    remote_job_begin(&job);
    int code = EXIT_OK;
    if (has_ended_meanwhile(args, &job)) {
        note("%s: its run had ended while the link was down", address);
        remote_job_end(&job);
    } else {
        code = go(args, &job);
    }
    *run = job.finished ? job.finished->id : 0;
    store_close(job.store);
    return code;
}
