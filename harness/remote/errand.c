#include "remote/errand.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/host.h"
#include "remote/deploy.h"
#include "remote/link.h"
#include "remote/mirror.h"
#include "store/json.h"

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
    link_cut();
    _exit(128 + number);
}

const char *errand_scratch(Arena *arena, const char *database, long process) {
    return arena_format(arena, "%s.%ld.transfer", database, process);
}

/* Beside the database, since /tmp may be small. Each use starts with it empty. */
static const char *scratch_file(Errand *errand) {
    file_remove_tree(scratch);
    return path_join(errand->arena, scratch, "runs.db");
}

static bool has_id(Ids ids, int64_t id) {
    while (ids.count && ids.items[ids.count - 1] != id)
        ids.count--;
    return ids.count > 0;
}

static void merge_results(Errand *errand) {
    Arena *arena = errand->arena;
    const char *path = scratch_file(errand);
    channel_receive_file(errand->channel, path);
    RunPick complete = {.host = errand->host, .state = RUNS_COMPLETE};
    Ids before = store_pick_runs(errand->store, arena, complete);
    Ids merged = store_merge(errand->store, arena, path).runs;
    Ids after = store_pick_runs(errand->store, arena, complete);
    for (size_t i = 0; i < merged.count; i++)
        if (has_id(after, merged.items[i]) && !has_id(before, merged.items[i]))
            errand->finished =
                store_find_run(errand->store, arena, arena_format(arena, "%lld", (long long)merged.items[i]));
    file_remove_tree(scratch);
}

static void take_delivery(Errand *errand) {
    Arena *arena = errand->arena;
    errand->finished = nullptr;
    for (Message message; !text_equal((message = channel_receive(errand->channel, arena)).kind, "end");) {
        if (text_equal(message.kind, "results")) {
            merge_results(errand);
        } else if (errand->dump_folder && text_ends_with(message.text, ".npy")) {
            const char *path = path_join(arena, errand->dump_folder, path_safe_name(arena, message.text));
            channel_receive_file(errand->channel, path);
            note("%s: fetched %s", errand->address, path);
        } else {
            channel_receive_file(errand->channel, scratch_file(errand));
        }
    }
    channel_send(errand->channel, "kept", "");
}

/* Boards of one kind often share a host name, so the name that the user tells them apart by is used. */
static const char *host_in(const char *address) {
    const char *at = strrchr(address, '@');
    return at ? at + 1 : address + (text_starts_with(address, "ssh://") ? strlen("ssh://") : 0);
}

/* One job for each machine at home, database and name, so that what a broken link leaves goes back to its
 * own. */
static const char *job_name(const Errand *errand) {
    char *real = realpath(errand->database, nullptr);
    uint64_t hash = hash_text(hash_text(0, host_name(errand->arena)), real ? real : errand->database);
    free(real);
    return hash_hex(errand->arena, hash_text(hash, host_in(errand->address)));
}

static void connect_and_collect(Errand *errand, bool is_second_try) {
    Arena *arena = errand->arena;
    link_set_advice(is_second_try ? LOST_LINK : NO_LINK);
    Channel *channel = errand->channel = link_open(errand->address, is_second_try);
    deploy_agent(channel, arena, errand->address);
    link_set_advice(LOST_LINK);
    channel_send(channel, "job", job_name(errand));
    channel_send(channel, "host", host_in(errand->address));
    errand->host = channel_expect(channel, arena, "host");
    errand->folder = channel_expect(channel, arena, "folder");
    take_delivery(errand);
}

void errand_begin(Errand *errand) {
    scratch = errand_scratch(errand->arena, errand->database, getpid());
    atexit(link_cut);
    signal(SIGPIPE, SIG_IGN);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_terminate}, nullptr);
    connect_and_collect(errand, false);
}

void errand_end(Errand *errand) {
    errand->channel = nullptr;
    link_close();
}

static Device device_from(const Json *json) {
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

Devices errand_devices(Errand *errand, const char *selection) {
    channel_send(errand->channel, "devices", selection);
    const Json *list =
        json_parse(errand->store, errand->arena, channel_expect(errand->channel, errand->arena, "devices"));
    Devices devices = {};
    for (const Json *item = list ? list->first : nullptr; item; item = item->next)
        *ARENA_PUSH(errand->arena, devices.items, devices.count) = device_from(item);
    return devices;
}

static void send_cargo(Errand *errand, const Cargo *cargo) {
    channel_send(errand->channel, "clock", arena_format(errand->arena, "%lld", (long long)time(nullptr)));
    mirror_send(errand->channel, errand->arena, cargo->files);
    const char *path = scratch_file(errand);
    Store *seed = store_open(path, STORE_WRITE);
    if (cargo->history.count)
        store_extract(seed, errand->arena, errand->database, cargo->history, false);
    if (cargo->unfinished.count)
        store_extract(seed, errand->arena, errand->database, cargo->unfinished, true);
    store_close(seed);
    channel_send_file(errand->channel, path);
    file_remove_tree(scratch);
    for (size_t i = 0; i < cargo->words.count; i++)
        channel_send(errand->channel, "word", cargo->words.items[i]);
    channel_send(errand->channel, "go", "");
}

/* The command's exit code, or -1 where the link ends first. */
static int await_command(Errand *errand) {
    pid_t parent = getppid();
    char code = 0;
    ChannelState state;
    is_measuring = true;
    while ((state = channel_wait(errand->channel, NUDGE_MS, &code)) == CHANNEL_SILENT)
        channel_nudge(errand->channel, is_asked_to_stop || getppid() != parent ? NUDGE_STOP : NUDGE_ALIVE);
    return state == CHANNEL_READY ? (unsigned char)code : -1;
}

int errand_run(Errand *errand, const Cargo *cargo) {
    send_cargo(errand, cargo);
    int code = await_command(errand);
    if (code >= 0) {
        take_delivery(errand);
    } else {
        link_close();
        if (is_asked_to_stop)
            fail(EXIT_ENVIRONMENT, "%s: %s", errand->address, LOST_LINK);
        note("%s: the link broke; trying once to fetch what was finished", errand->address);
        is_measuring = false;
        connect_and_collect(errand, true);
        code = errand->finished ? EXIT_OK : EXIT_ENVIRONMENT;
    }
    errand_end(errand);
    if (code > EXIT_ENVIRONMENT && !is_asked_to_stop)
        note("%s: clsweep was ended there by signal %d", errand->address, code - 128);
    return code;
}
