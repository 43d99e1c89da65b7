#include "remote/job.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/host.h"
#include "remote/deploy.h"
#include "remote/file_sync.h"
#include "remote/ssh.h"
#include "store/old_json.h"

enum { NUDGE_MS = 1000 };

static const char NO_LINK[] = "ssh gave no link to it, or lost it. 'ssh HOST true' has to work first.";
static const char LOST_LINK[] =
    "the link was lost. Finished results are safe there, and the same command with "
    "--resume fetches them and goes on.";

static volatile sig_atomic_t is_measuring, is_asked_to_stop;
static const char *scratch;

static void on_terminate(int number) {
    if (is_measuring && !is_asked_to_stop) {
        is_asked_to_stop = true;
        return;
    }
    ssh_cut();
    _exit(128 + number);
}

const char *remote_job_scratch(Arena *arena, const char *database, long process) {
    return arena_format(arena, "%s.%ld.transfer", database, process);
}

/* Beside the database, since /tmp may be small. Each use starts with it empty. */
static const char *scratch_file(RemoteJob *job) {
    file_remove_tree(scratch);
    return path_join(job->arena, scratch, "runs.db");
}

static bool has_id(Ids ids, int64_t id) {
    while (ids.count && ids.items[ids.count - 1] != id)
        ids.count--;
    return ids.count > 0;
}

static void merge_results(RemoteJob *job) {
    Arena *arena = job->arena;
    const char *path = scratch_file(job);
    channel_receive_file(job->channel, path);
    RunFilter complete = {.host = job->host, .state = RUNS_COMPLETE};
    Ids before = store_runs(job->store, arena, complete);
    Ids merged = store_merge(job->store, arena, path).runs;
    Ids after = store_runs(job->store, arena, complete);
    for (size_t i = 0; i < merged.count; i++)
        if (has_id(after, merged.items[i]) && !has_id(before, merged.items[i]))
            job->finished = store_read_run(job->store, arena, merged.items[i]);
    file_remove_tree(scratch);
}

static void take_delivery(RemoteJob *job) {
    Arena *arena = job->arena;
    job->finished = nullptr;
    for (Message message; !text_equal((message = channel_receive(job->channel, arena)).kind, "end");) {
        if (text_equal(message.kind, "results")) {
            merge_results(job);
        } else if (job->dump_folder && text_ends_with(message.text, ".npy")) {
            const char *path = path_join(arena, job->dump_folder, path_safe_name(arena, message.text));
            channel_receive_file(job->channel, path);
            note("%s: fetched %s", job->address, path);
        } else {
            channel_receive_file(job->channel, scratch_file(job));
        }
    }
    channel_send(job->channel, "kept", "");
}

/* Boards of one kind often share a host name, so the name that the user tells them apart by is used. */
static const char *host_in(const char *address) {
    const char *at = strrchr(address, '@');
    return at ? at + 1 : address + (text_starts_with(address, "ssh://") ? strlen("ssh://") : 0);
}

/* One job for each machine at home, database and name, so that what a broken link leaves goes back to its
 * own. */
static const char *job_name(const RemoteJob *job) {
    char *real = realpath(job->database, nullptr);
    uint64_t hash = hash_text(hash_text(0, host_name(job->arena)), real ? real : job->database);
    free(real);
    return hash_hex(job->arena, hash_text(hash, host_in(job->address)));
}

static void connect_and_collect(RemoteJob *job, bool is_second_try) {
    Arena *arena = job->arena;
    ssh_set_advice(is_second_try ? LOST_LINK : NO_LINK);
    Channel *channel = job->channel = ssh_open(job->address, is_second_try);
    deploy_agent(channel, arena, job->address);
    ssh_set_advice(LOST_LINK);
    channel_send(channel, "job", job_name(job));
    channel_send(channel, "host", host_in(job->address));
    job->host = channel_expect(channel, arena, "host");
    job->folder = channel_expect(channel, arena, "folder");
    take_delivery(job);
}

void remote_job_begin(RemoteJob *job) {
    scratch = remote_job_scratch(job->arena, job->database, getpid());
    atexit(ssh_cut);
    signal(SIGPIPE, SIG_IGN);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_terminate}, nullptr);
    connect_and_collect(job, false);
}

void remote_job_end(RemoteJob *job) {
    job->channel = nullptr;
    ssh_close();
}

static Device device_from(const OldJson *json) {
    Device device = {};
    for (const DeviceField *field = device_fields; field->name; field++) {
        const char *text = old_json_text(json, field->name);
        text = text ? text : "";
        if (field->kind == FIELD_TEXT)
            *device_text(&device, field) = text;
        else
            *device_number(&device, field) = text_equal(text, "true") ? 1 : strtoll(text, nullptr, 10);
    }
    return device;
}

Devices remote_job_devices(RemoteJob *job, const char *selection) {
    channel_send(job->channel, "devices", selection);
    const OldJson *list =
        old_json_parse(job->store, job->arena, channel_expect(job->channel, job->arena, "devices"));
    Devices devices = {};
    for (const OldJson *item = list ? list->first : nullptr; item; item = item->next)
        *ARENA_PUSH(job->arena, devices.items, devices.count) = device_from(item);
    return devices;
}

static void send_cargo(RemoteJob *job, const JobInputs *cargo) {
    channel_send(job->channel, "clock", arena_format(job->arena, "%lld", (long long)time(nullptr)));
    file_sync_send(job->channel, job->arena, cargo->files);
    const char *path = scratch_file(job);
    Store *seed = store_open(path, STORE_WRITE);
    if (cargo->history.count)
        store_extract(seed, job->arena, job->database, cargo->history, false);
    if (cargo->unfinished.count)
        store_extract(seed, job->arena, job->database, cargo->unfinished, true);
    store_close(seed);
    channel_send_file(job->channel, path);
    file_remove_tree(scratch);
    for (size_t i = 0; i < cargo->words.count; i++)
        channel_send(job->channel, "word", cargo->words.items[i]);
    channel_send(job->channel, "go", "");
}

/* The command's exit code, or -1 where the link ends first. */
static int await_command(RemoteJob *job) {
    pid_t parent = getppid();
    char code = 0;
    ChannelState state;
    is_measuring = true;
    while ((state = channel_wait(job->channel, NUDGE_MS, &code)) == CHANNEL_SILENT)
        channel_nudge(job->channel, is_asked_to_stop || getppid() != parent ? NUDGE_STOP : NUDGE_ALIVE);
    return state == CHANNEL_READY ? (unsigned char)code : -1;
}

int remote_job_run(RemoteJob *job, const JobInputs *cargo) {
    send_cargo(job, cargo);
    int code = await_command(job);
    if (code >= 0) {
        take_delivery(job);
    } else {
        ssh_close();
        if (is_asked_to_stop)
            fail(EXIT_ENVIRONMENT, "%s: %s", job->address, LOST_LINK);
        note("%s: the link broke; trying once to fetch what was finished", job->address);
        is_measuring = false;
        connect_and_collect(job, true);
        code = job->finished ? EXIT_OK : EXIT_ENVIRONMENT;
    }
    remote_job_end(job);
    if (code > EXIT_ENVIRONMENT && !is_asked_to_stop)
        note("%s: clsweep was ended there by signal %d", job->address, code - 128);
    return code;
}
