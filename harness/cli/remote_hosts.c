#include "cli/remote_hosts.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/remote_command.h"
#include "query/filter.h"
#include "remote/job.h"
#include "remote/ssh.h"

enum { MOST_HOSTS = 256 };

/* Each host has a process, so that whatever fails on the way ends only that one. */
static volatile pid_t trips[MOST_HOSTS];
static volatile sig_atomic_t stop_signal;
static const int stop_signals[] = {SIGINT, SIGHUP, SIGTERM};

static void pass_on(int number) {
    stop_signal = number;
    for (size_t i = 0; i < MOST_HOSTS; i++)
        if (trips[i])
            kill(trips[i], SIGTERM);
}

static void handle_stop_signals(void (*handler)(int)) {
    struct sigaction before;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        if (sigaction(stop_signals[i], nullptr, &before) == 0 &&
            (before.sa_handler != SIG_IGN || stop_signals[i] != SIGHUP)) /* nohup */
            sigaction(stop_signals[i], &(struct sigaction){.sa_handler = handler}, nullptr);
}

static Strings read_hosts(Args *args) {
    Strings lists = args_all(args, "on"), hosts = {};
    for (size_t i = 0; i < lists.count; i++) {
        Strings names = text_split(&args->arena, lists.items[i], ",");
        if (!names.count)
            ssh_check_host("");
        for (size_t j = 0; j < names.count; j++) {
            ssh_check_host(names.items[j]);
            strings_add_distinct(&args->arena, &hosts, names.items[j]);
        }
    }
    if (hosts.count > MOST_HOSTS)
        fail(EXIT_USAGE, "--on takes at most %d hosts", MOST_HOSTS);
    if (hosts.count > 1 && args_has(args, "output"))
        fail(EXIT_USAGE,
             "--output holds one host's verdict. With several, each has its own under --report DIR.");
    return hosts;
}

static const char *subfolder_of(Args *args, Strings hosts, size_t index) {
    return hosts.count > 1 ? path_safe_name(&args->arena, hosts.items[index]) : nullptr;
}

const char *remote_hosts_folder(Arena *arena, const char *folder, const char *subfolder) {
    return subfolder ? path_join(arena, folder, subfolder) : folder;
}

/* Returns a pipe that gives the id of the finished run, if there is one. */
static int start_trip(Args *args, Strings hosts, size_t index) {
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail(EXIT_ENVIRONMENT, "cannot start a process for %s: %s", hosts.items[index], strerror(errno));
    if (child == 0) {
        /* ssh inherits this, and so outlives a Ctrl-C long enough to bring the results home. */
        signal(SIGINT, SIG_IGN);
        signal(SIGHUP, SIG_IGN);
        signal(SIGTERM, SIG_DFL);
        int64_t run = 0;
        int code = remote_command_run(args, hosts.items[index], subfolder_of(args, hosts, index), &run);
        exit(write(ends[1], &run, sizeof run) == sizeof run ? code : EXIT_ENVIRONMENT);
    }
    trips[index] = child;
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK); /* a shared ssh connection may hold the other end for long */
    return ends[0];
}

static ExitCode await_trip(Args *args, size_t index) {
    int status = 0;
    while (waitpid(trips[index], &status, 0) < 0 && errno == EINTR)
        continue;
    file_remove_tree(remote_job_scratch(&args->arena, args_database(args), trips[index]));
    trips[index] = 0;
    return WIFEXITED(status) && WEXITSTATUS(status) <= EXIT_USAGE ? (ExitCode)WEXITSTATUS(status)
                                                                  : EXIT_ENVIRONMENT;
}

ExitCode remote_hosts_measure(Args *args, RemoteReport *report) {
    Strings hosts = read_hosts(args);
    remote_command_check(args);
    store_close(store_open(args_database(args), STORE_WRITE));
    ssh_prepare_turns();
    fflush(stdout);
    int pipes[MOST_HOSTS];
    ExitCode codes[MOST_HOSTS], gravest = EXIT_OK;
    for (size_t i = 0; i < hosts.count; i++)
        pipes[i] = start_trip(args, hosts, i);
    handle_stop_signals(pass_on);
    for (size_t i = 0; i < hosts.count; i++)
        codes[i] = await_trip(args, i);
    handle_stop_signals(SIG_DFL);
    Store *store = store_open(args_database(args), STORE_WRITE);
    for (size_t i = 0, reported = 0; i < hosts.count; i++) {
        int64_t id = 0;
        ExitCode code = codes[i];
        if (read(pipes[i], &id, sizeof id) == sizeof id && id) {
            const RunRecord *run = store_read_run(store, &args->arena, id);
            fputs(reported++ ? "\n" : "", stdout);
            ExitCode verdict = report(args, store, run, subfolder_of(args, hosts, i));
            code = code > EXIT_FINDING ? code : verdict;
        } else if (hosts.count > 1) {
            note("%s finished no run", hosts.items[i]);
        }
        close(pipes[i]);
        gravest = code > gravest ? code : gravest;
    }
    store_close(store);
    if (stop_signal)
        exit(128 + stop_signal);
    return gravest;
}
