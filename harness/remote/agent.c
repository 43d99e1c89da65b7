#define _DEFAULT_SOURCE /* flock, which the measuring process inherits */
#include "remote/agent.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/child.h"
#include "base/files.h"
#include "base/host.h"
#include "remote/file_sync.h"
#include "store/merge.h"
#include "store/read.h"
#include "store/write.h"
#include "suite/locate.h"
#include "supervisor/probe.h"

static constexpr int POLL_MS = 200;
static constexpr int MOST_SILENCE_S = 60;
static constexpr int MOST_SKEW_S = 10;

typedef struct {
    Channel channel;
    Arena *arena;
    const char *folder, *host;
} Agent;

/* Home has no more to ask, or is gone. Either way all that matters is on disk. */
static void leave(void) {
    exit(EXIT_OK);
}

static const char *in_job(const Agent *agent, const char *name) {
    return path_join(agent->arena, agent->folder, name);
}

static void open_job(Agent *agent) {
    char base[PATH_MAX];
    const char *name = path_safe_name(agent->arena, channel_expect(&agent->channel, agent->arena, "job"));
    agent->folder = arena_format(agent->arena, "%s/jobs/%s", getcwd(base, sizeof base) ? base : ".", name);
    int lock = file_make_folder(agent->folder) ? open(in_job(agent, "lock"), O_RDWR | O_CREAT, 0600) : -1;
    if (lock < 0)
        fail(EXIT_ENVIRONMENT, "cannot write to %s: %s", agent->folder, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        note("an earlier run for this database is still going; waiting for it to end");
        flock(lock, LOCK_EX);
    }
    const char *given = channel_expect(&agent->channel, agent->arena, "host"), *own = getenv("CLSWEEP_HOST");
    agent->host = own && *own ? own : given;
    channel_send(&agent->channel, "host", agent->host);
    channel_send(&agent->channel, "folder", agent->folder);
}

/* The log goes first: SQLite would apply one that was left behind to the next database of that name. */
static void remove_database(const Agent *agent, const char *name) {
    static const char *const endings[] = {"-wal", "-shm", "-journal", ""};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        unlink(arena_format(agent->arena, "%s%s", in_job(agent, name), endings[i]));
}

/* The highest id of a complete run in the database that home sent, which holds those first. */
static int64_t last_settled_run(const Agent *agent) {
    Store *store = store_open(in_job(agent, AGENT_DATABASE), STORE_READ);
    Ids complete = store_runs(store, agent->arena, (RunFilter){.state = RUNS_COMPLETE});
    store_close(store);
    int64_t highest = 0;
    for (size_t i = 0; i < complete.count; i++)
        highest = complete.items[i] > highest ? complete.items[i] : highest;
    return highest;
}

static void send_results(Agent *agent, int64_t settled) {
    const char *path = in_job(agent, AGENT_DATABASE), *parcel_path = in_job(agent, "parcel.db");
    Store *store = store_open(path, STORE_WRITE);
    Ids unfinished = store_runs(store, agent->arena, (RunFilter){.state = RUNS_UNFINISHED});
    for (size_t i = 0; i < unfinished.count; i++) /* after a reboot, one still says "running" */
        store_set_run_state(store, unfinished.items[i], RUN_INTERRUPTED);
    Ids runs = store_runs(store, agent->arena, (RunFilter){.after = settled});
    store_close(store);
    remove_database(agent, "parcel.db");
    Store *parcel = store_open(parcel_path, STORE_WRITE);
    store_extract(parcel, agent->arena, path, runs, true);
    store_close(parcel);
    channel_send(&agent->channel, "results", "");
    channel_send_file(&agent->channel, parcel_path);
    remove_database(agent, "parcel.db");
}

static void deliver(Agent *agent, int64_t settled) {
    const char *dumps = in_job(agent, AGENT_DUMPS);
    DIR *folder = opendir(dumps);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (!text_ends_with(entry->d_name, ".npy"))
            continue;
        channel_send(&agent->channel, "dump", entry->d_name);
        channel_send_file(&agent->channel, path_join(agent->arena, dumps, entry->d_name));
    }
    if (folder)
        closedir(folder);
    if (access(in_job(agent, AGENT_DATABASE), F_OK) == 0)
        send_results(agent, settled);
    channel_send(&agent->channel, "end", "");
    channel_expect(&agent->channel, agent->arena, "kept");
    remove_database(agent, AGENT_DATABASE);
    file_remove_tree(dumps);
}

static void describe_devices(Agent *agent) {
    const char *selection = channel_expect(&agent->channel, agent->arena, "devices");
    Devices devices = device_select(agent->arena, probe_devices(agent->arena).devices, selection);
    Text json = {};
    for (size_t i = 0; i < devices.count; i++)
        text_add(&json, "%s%s", i ? "," : "",
                 json_compact(agent->arena, device_facts(agent->arena, &devices.items[i])));
    channel_send(&agent->channel, "devices",
                 arena_format(agent->arena, "[%s]", text_finish(&json, agent->arena)));
}

/* Histories sort by time, so runs bear home's. */
static void take_clock(Agent *agent) {
    long long offset_s = strtoll(channel_expect(&agent->channel, agent->arena, "clock"), nullptr, 10) -
                         (long long)time(nullptr);
    setenv(HOST_CLOCK_OFFSET_VARIABLE,
           arena_format(agent->arena, "%lld", llabs(offset_s) > MOST_SKEW_S ? offset_s : 0), 1);
}

static pid_t start(const Agent *agent, Strings words, const char *folder) {
    setenv("CLSWEEP_HOST", agent->host, 1);
    setenv(LOCATE_ROOT_VARIABLE, in_job(agent, "files"), 1);
    setenv("GIT_CEILING_DIRECTORIES", agent->folder, 1); /* a repository around the copies is not theirs */
    ChildSpec command = {.words = words.items,
                         .redirects = {{STDIN_FILENO, CHILD_DEV_NULL}, {STDOUT_FILENO, CHILD_DEV_NULL}}};
    pid_t child = 0;
    int error = chdir(folder) != 0 ? errno : child_start(&command, &child);
    if (error)
        fail(EXIT_ENVIRONMENT, "cannot start %s: %s", words.items[0], strerror(error));
    return child;
}

/* Stops the run where home asks for that, hangs up or falls silent. Returns its exit code. */
static int supervise(Agent *agent, pid_t child) {
    int status = 0;
    for (double heard_s = host_now_s(); waitpid(child, &status, WNOHANG) == 0;) {
        char nudge = 0;
        ChannelState state = channel_wait(&agent->channel, POLL_MS, &nudge);
        heard_s = state == CHANNEL_READY ? host_now_s() : heard_s;
        if (state == CHANNEL_ENDED || nudge == NUDGE_STOP || host_now_s() - heard_s > MOST_SILENCE_S) {
            kill(child, SIGTERM);
            waitpid(child, &status, 0);
            if (nudge != NUDGE_STOP)
                leave();
            break;
        }
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void agent_serve(Arena *arena) {
    Agent agent = {{STDIN_FILENO, STDOUT_FILENO, leave}, .arena = arena};
    signal(SIGPIPE, SIG_IGN);
    open_job(&agent);
    deliver(&agent, 0);
    describe_devices(&agent);
    take_clock(&agent);
    const char *folder = file_sync_receive(&agent.channel, arena, in_job(&agent, "files"));
    channel_receive_file(&agent.channel, in_job(&agent, AGENT_DATABASE));
    int64_t settled = last_settled_run(&agent);
    Strings words = {};
    *ARENA_PUSH(arena, words.items, words.count) = host_executable();
    for (Message message; text_equal((message = channel_receive(&agent.channel, arena)).kind, "word");)
        *ARENA_PUSH(arena, words.items, words.count) = message.text;
    *ARENA_PUSH(arena, words.items, words.count) = nullptr;
    channel_write(&agent.channel,
                  &(unsigned char){(unsigned char)supervise(&agent, start(&agent, words, folder))}, 1);
    deliver(&agent, settled);
}
