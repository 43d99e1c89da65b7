#include "remote/job.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/host.h"
#include "base/json.h"
#include "remote/deploy.h"
#include "remote/file_sync.h"
#include "remote/ssh.h"
#include "store/merge.h"
#include "store/runs.h"

static constexpr int KEEP_ALIVE_MS = 1000;

static const char CANNOT_CONNECT[] =
    "ssh could not connect, or lost the connection. Check that 'ssh HOST true' works.";
static const char CONNECTION_LOST[] = "the connection was lost. Finished results are safe on that host; run "
                                      "the same command with --resume to fetch them and continue.";

static volatile sig_atomic_t is_measuring, is_asked_to_stop;
static const char *transfer_folder;

static void on_terminate(int number) {
    if (is_measuring && !is_asked_to_stop) {
        is_asked_to_stop = true;
        return;
    }
    ssh_kill();
    _exit(128 + number);
}

const char *remote_job_transfer_folder(Arena *arena, const char *database, long process) {
    return arena_format(arena, "%s.%ld.transfer", database, process);
}

/* Empties the transfer folder, and returns a path in it. The folder is beside the database, since /tmp may be
 * small. */
static const char *fresh_transfer_path(RemoteJob *job) {
    file_remove_tree(transfer_folder);
    return path_join(job->arena, transfer_folder, "runs.db");
}

static bool has_id(Ids ids, int64_t id) {
    while (ids.count && ids.items[ids.count - 1] != id)
        ids.count--;
    return ids.count > 0;
}

static void merge_results(RemoteJob *job) {
    Arena *arena = job->arena;
    const char *path = fresh_transfer_path(job);
    channel_receive_file(job->channel, path);
    RunFilter complete = {.host = job->host, .state = RUNS_COMPLETE};
    Ids before = store_runs(job->store, arena, complete);
    Ids merged = store_merge(job->store, arena, path).runs;
    Ids after = store_runs(job->store, arena, complete);
    for (size_t i = 0; i < merged.count; i++)
        if (has_id(after, merged.items[i]) && !has_id(before, merged.items[i]))
            job->finished = store_read_run(job->store, arena, merged.items[i]);
    file_remove_tree(transfer_folder);
}

static void receive_outputs(RemoteJob *job) {
    Arena *arena = job->arena;
    job->finished = nullptr;
    for (ChannelMessage message; !text_equal((message = channel_receive(job->channel, arena)).kind, "end");) {
        if (text_equal(message.kind, "results")) {
            merge_results(job);
        } else if (job->dump_folder && text_ends_with(message.text, ".npy")) {
            const char *path = path_join(arena, job->dump_folder, path_safe_name(arena, message.text));
            channel_receive_file(job->channel, path);
            note("%s: fetched %s", job->address, path);
        } else {
            channel_receive_file(job->channel, fresh_transfer_path(job));
        }
    }
    channel_send(job->channel, "stored", "");
}

/* Results name a host by its ssh address, because boards of one model often have the same host name. */
static const char *strip_user_and_scheme(const char *address) {
    const char *at = strrchr(address, '@');
    return at ? at + 1 : address + (text_starts_with(address, "ssh://") ? strlen("ssh://") : 0);
}

/* Each combination of local host, database and address has its own job folder, so that results which a lost
 * connection leaves there are later merged into the right database. */
static const char *job_name(const RemoteJob *job) {
    char *real = realpath(job->database, nullptr);
    uint64_t hash = hash_text(hash_text(0, host_name(job->arena)), real ? real : job->database);
    free(real);
    return hash_hex(job->arena, hash_text(hash, strip_user_and_scheme(job->address)));
}

static void connect_and_fetch(RemoteJob *job, bool is_retry) {
    Arena *arena = job->arena;
    ssh_set_disconnect_message(is_retry ? CONNECTION_LOST : CANNOT_CONNECT);
    Channel *channel = job->channel = ssh_open(job->address, is_retry);
    deploy_agent(channel, arena, job->address);
    ssh_set_disconnect_message(CONNECTION_LOST);
    channel_send(channel, "job", job_name(job));
    channel_send(channel, "host", strip_user_and_scheme(job->address));
    job->host = channel_expect(channel, arena, "host");
    job->folder = channel_expect(channel, arena, "folder");
    receive_outputs(job);
}

void remote_job_begin(RemoteJob *job) {
    transfer_folder = remote_job_transfer_folder(job->arena, job->database, getpid());
    atexit(ssh_kill);
    signal(SIGPIPE, SIG_IGN);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_terminate}, nullptr);
    connect_and_fetch(job, false);
}

void remote_job_end(RemoteJob *job) {
    job->channel = nullptr;
    ssh_close();
}

static Device device_from_json(const Json *json) {
    Device device = {};
    for (const DeviceField *field = device_fields; field->name; field++) {
        const char *text = json_text(json, field->name);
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
    const Json *list = json_parse(job->arena, channel_expect(job->channel, job->arena, "devices"));
    Devices devices = {};
    for (size_t i = 0; i < json_count(list); i++)
        *ARENA_PUSH(job->arena, devices.items, devices.count) = device_from_json(json_item(list, i));
    return devices;
}

static void send_inputs(RemoteJob *job, const JobInputs *inputs) {
    channel_send(job->channel, "clock", arena_format(job->arena, "%lld", (long long)time(nullptr)));
    file_sync_send(job->channel, job->arena, inputs->files);
    const char *path = fresh_transfer_path(job);
    Store *extract = store_open(path, STORE_WRITE);
    if (inputs->history.count)
        store_extract(extract, job->arena, job->database, inputs->history, false);
    if (inputs->unfinished.count)
        store_extract(extract, job->arena, job->database, inputs->unfinished, true);
    store_close(extract);
    channel_send_file(job->channel, path);
    file_remove_tree(transfer_folder);
    for (size_t i = 0; i < inputs->words.count; i++)
        channel_send(job->channel, "argument", inputs->words.items[i]);
    channel_send(job->channel, "start", "");
}

/* Returns the command's exit code, or -1 if the connection closes first. */
static int await_command(RemoteJob *job) {
    pid_t parent = getppid();
    char code = 0;
    ChannelState state;
    is_measuring = true;
    while ((state = channel_wait(job->channel, KEEP_ALIVE_MS, &code)) == CHANNEL_TIMED_OUT)
        channel_send_control(job->channel,
                             is_asked_to_stop || getppid() != parent ? CHANNEL_STOP : CHANNEL_KEEP_ALIVE);
    return state == CHANNEL_READY ? (unsigned char)code : -1;
}

int remote_job_run(RemoteJob *job, const JobInputs *inputs) {
    send_inputs(job, inputs);
    int code = await_command(job);
    if (code >= 0) {
        receive_outputs(job);
    } else {
        ssh_close();
        if (is_asked_to_stop)
            fail(EXIT_ENVIRONMENT, "%s: %s", job->address, CONNECTION_LOST);
        note("%s: the connection was lost; reconnecting once to fetch the finished results", job->address);
        is_measuring = false;
        connect_and_fetch(job, true);
        code = job->finished ? EXIT_OK : EXIT_ENVIRONMENT;
    }
    remote_job_end(job);
    if (code > EXIT_ENVIRONMENT && !is_asked_to_stop)
        note("%s: the remote clsweep was killed by signal %d", job->address, code - 128);
    return code;
}
