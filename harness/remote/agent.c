#define _DEFAULT_SOURCE /* for flock(), whose lock the measuring process inherits */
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
#include "store/runs.h"
#include "suite/locate.h"
#include "supervisor/probe.h"

/* Holds the new runs while they are being sent. */
static const char OUTGOING_DATABASE[] = "outgoing.db";

static constexpr int POLL_MS = 200;
static constexpr int MOST_SILENCE_S = 60;
static constexpr int MOST_SKEW_S = 10;

typedef struct {
    Channel channel;
    Arena *arena;
    const char *folder, *host;
} Agent;

/* The local host has finished or has gone. In both cases everything that matters is on disk. */
static void exit_on_disconnect(void) {
    exit(EXIT_OK);
}

static const char *job_path(const Agent *agent, const char *name) {
    return path_join(agent->arena, agent->folder, name);
}

static void open_job(Agent *agent) {
    char base[PATH_MAX];
    const char *name = path_safe_name(agent->arena, channel_expect(&agent->channel, agent->arena, "job"));
    agent->folder = arena_format(agent->arena, "%s/jobs/%s", getcwd(base, sizeof base) ? base : ".", name);
    int lock = file_make_folder(agent->folder) ? open(job_path(agent, "lock"), O_RDWR | O_CREAT, 0600) : -1;
    if (lock < 0)
        fail(EXIT_ENVIRONMENT, "cannot write to %s: %s", agent->folder, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        note("an earlier run for this database is still going; waiting for it to end");
        flock(lock, LOCK_EX);
    }
    const char *given = channel_expect(&agent->channel, agent->arena, "host"),
               *configured = getenv("CLSWEEP_HOST");
    agent->host = configured && *configured ? configured : given;
    channel_send(&agent->channel, "host", agent->host);
    channel_send(&agent->channel, "folder", agent->folder);
}

/* The write-ahead log is removed first, since SQLite would apply a leftover one to the next database of that
 * name. */
static void remove_database(const Agent *agent, const char *name) {
    static const char *const endings[] = {"-wal", "-shm", "-journal", ""};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        unlink(arena_format(agent->arena, "%s%s", job_path(agent, name), endings[i]));
}

/* Returns the highest id of a complete run in the database that the local host sent. The complete runs come
 * first in it, so all later runs must be sent back. */
static int64_t last_history_run(const Agent *agent) {
    Store *store = store_open(job_path(agent, AGENT_DATABASE), STORE_READ);
    Ids complete = store_runs(store, agent->arena, (RunFilter){.state = RUNS_COMPLETE});
    store_close(store);
    int64_t highest = 0;
    for (size_t i = 0; i < complete.count; i++)
        highest = complete.items[i] > highest ? complete.items[i] : highest;
    return highest;
}

static void send_results(Agent *agent, int64_t last_history) {
    const char *path = job_path(agent, AGENT_DATABASE), *outgoing_path = job_path(agent, OUTGOING_DATABASE);
    Store *store = store_open(path, STORE_WRITE);
    Ids unfinished = store_runs(store, agent->arena, (RunFilter){.state = RUNS_UNFINISHED});
    /* After a reboot, a run's state is still "running". */
    for (size_t i = 0; i < unfinished.count; i++)
        store_set_run_state(store, unfinished.items[i], RUN_INTERRUPTED);
    Ids runs = store_runs(store, agent->arena, (RunFilter){.after = last_history});
    store_close(store);
    remove_database(agent, OUTGOING_DATABASE);
    Store *outgoing = store_open(outgoing_path, STORE_WRITE);
    store_extract(outgoing, agent->arena, path, runs, true);
    store_close(outgoing);
    channel_send(&agent->channel, "results", "");
    channel_send_file(&agent->channel, outgoing_path);
    remove_database(agent, OUTGOING_DATABASE);
}

static void send_outputs(Agent *agent, int64_t last_history) {
    const char *dumps = job_path(agent, AGENT_DUMPS);
    DIR *folder = opendir(dumps);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (!text_ends_with(entry->d_name, ".npy"))
            continue;
        channel_send(&agent->channel, "dump", entry->d_name);
        channel_send_file(&agent->channel, path_join(agent->arena, dumps, entry->d_name));
    }
    if (folder)
        closedir(folder);
    if (access(job_path(agent, AGENT_DATABASE), F_OK) == 0)
        send_results(agent, last_history);
    channel_send(&agent->channel, "end", "");
    channel_expect(&agent->channel, agent->arena, "stored");
    remove_database(agent, AGENT_DATABASE);
    file_remove_tree(dumps);
}

static void send_devices(Agent *agent) {
    const char *selection = channel_expect(&agent->channel, agent->arena, "devices");
    Devices devices = device_select(agent->arena, probe_devices(agent->arena).devices, selection);
    Json *list = json_new_array(agent->arena);
    for (size_t i = 0; i < devices.count; i++)
        json_add(list, nullptr, device_facts(agent->arena, &devices.items[i]));
    channel_send(&agent->channel, "devices", json_compact(agent->arena, list));
}

/* Histories are sorted by time, and a board's clock may be wrong, so runs are dated by the local host's
 * clock. */
static void receive_clock(Agent *agent) {
    long long offset_s = strtoll(channel_expect(&agent->channel, agent->arena, "clock"), nullptr, 10) -
                         (long long)time(nullptr);
    setenv(HOST_CLOCK_OFFSET_VARIABLE,
           arena_format(agent->arena, "%lld", llabs(offset_s) > MOST_SKEW_S ? offset_s : 0), 1);
}

static pid_t start_command(const Agent *agent, Strings words, const char *folder) {
    setenv("CLSWEEP_HOST", agent->host, 1);
    setenv(LOCATE_ROOT_VARIABLE, job_path(agent, "files"), 1);
    /* A git repository that happens to enclose the job's folder is not that of the copied files. */
    setenv("GIT_CEILING_DIRECTORIES", agent->folder, 1);
    ChildSpec command = {.words = words.items,
                         .redirects = {{STDIN_FILENO, CHILD_DEV_NULL}, {STDOUT_FILENO, CHILD_DEV_NULL}}};
    pid_t child = 0;
    int error = chdir(folder) != 0 ? errno : child_start(&command, &child);
    if (error)
        fail(EXIT_ENVIRONMENT, "cannot start %s: %s", words.items[0], strerror(error));
    return child;
}

/* Waits for the command, and returns its exit code. Stops it if the local host asks for that, disconnects or
 * sends nothing for MOST_SILENCE_S. */
static int supervise_command(Agent *agent, pid_t child) {
    int status = 0;
    for (double last_heard_s = host_now_s(); waitpid(child, &status, WNOHANG) == 0;) {
        char control = 0;
        ChannelState state = channel_wait(&agent->channel, POLL_MS, &control);
        last_heard_s = state == CHANNEL_READY ? host_now_s() : last_heard_s;
        if (state == CHANNEL_CLOSED || control == CHANNEL_STOP ||
            host_now_s() - last_heard_s > MOST_SILENCE_S) {
            kill(child, SIGTERM);
            waitpid(child, &status, 0);
            if (control != CHANNEL_STOP)
                exit_on_disconnect();
            break;
        }
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void agent_serve(Arena *arena) {
    Agent agent = {{STDIN_FILENO, STDOUT_FILENO, exit_on_disconnect}, .arena = arena};
    signal(SIGPIPE, SIG_IGN);
    open_job(&agent);
    send_outputs(&agent, 0);
    send_devices(&agent);
    receive_clock(&agent);
    const char *folder = file_sync_receive(&agent.channel, arena, job_path(&agent, "files"));
    channel_receive_file(&agent.channel, job_path(&agent, AGENT_DATABASE));
    int64_t last_history = last_history_run(&agent);
    Strings words = {};
    *ARENA_PUSH(arena, words.items, words.count) = host_executable();
    for (ChannelMessage message;
         text_equal((message = channel_receive(&agent.channel, arena)).kind, "argument");)
        *ARENA_PUSH(arena, words.items, words.count) = message.text;
    *ARENA_PUSH(arena, words.items, words.count) = nullptr;
    unsigned char code = (unsigned char)supervise_command(&agent, start_command(&agent, words, folder));
    channel_write(&agent.channel, &code, 1);
    send_outputs(&agent, last_history);
}
