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
#include "remote/job.h"
#include "remote/ssh.h"
#include "store/runs.h"

static constexpr size_t MOST_HOSTS = 256;

/* Each host has its own local process, so that a failure ends only that host's job. */
static volatile pid_t host_processes[MOST_HOSTS];
static volatile sig_atomic_t stop_signal;
static const int stop_signals[] = {SIGINT, SIGHUP, SIGTERM};

static void forward_stop_signal(int number) {
    stop_signal = number;
    for (size_t i = 0; i < MOST_HOSTS; i++)
        if (host_processes[i])
            kill(host_processes[i], SIGTERM);
}

static void handle_stop_signals(void (*handler)(int)) {
    struct sigaction before;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        if (sigaction(stop_signals[i], nullptr, &before) == 0 &&
            (before.sa_handler != SIG_IGN ||
             stop_signals[i] != SIGHUP)) /* Under nohup, SIGHUP stays ignored. */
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
        fail(EXIT_USAGE, "--on takes at most %zu hosts", MOST_HOSTS);
    if (hosts.count > 1 && args_has(args, "output"))
        fail(EXIT_USAGE, "--output can hold the report of only one host. With several hosts use --report "
                         "DIR, which gets a subfolder for each.");
    return hosts;
}

static const char *host_subfolder(Args *args, Strings hosts, size_t index) {
    return hosts.count > 1 ? path_safe_name(&args->arena, hosts.items[index]) : nullptr;
}

const char *remote_hosts_folder(Arena *arena, const char *folder, const char *subfolder) {
    return subfolder ? path_join(arena, folder, subfolder) : folder;
}

/* Returns a pipe on which the process writes the id of the finished run, or 0 if there is none. */
static int start_host_process(Args *args, Strings hosts, size_t index) {
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail(EXIT_ENVIRONMENT, "cannot start a process for %s: %s", hosts.items[index], strerror(errno));
    if (child == 0) {
        /* ssh inherits these settings, so it survives Ctrl-C and the results can still be fetched. */
        signal(SIGINT, SIG_IGN);
        signal(SIGHUP, SIG_IGN);
        signal(SIGTERM, SIG_DFL);
        int64_t run = 0;
        const char *dumps = args_text(args, "dump", nullptr);
        if (dumps)
            dumps = remote_hosts_folder(&args->arena, dumps, host_subfolder(args, hosts, index));
        int code = remote_command_run(args, hosts.items[index], dumps, &run);
        exit(write(ends[1], &run, sizeof run) == sizeof run ? code : EXIT_ENVIRONMENT);
    }
    host_processes[index] = child;
    close(ends[1]);
    /* A shared ssh connection may keep the other end open long after the process has ended. */
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return ends[0];
}

static ExitCode wait_for_host_process(Args *args, size_t index) {
    int status = 0;
    while (waitpid(host_processes[index], &status, 0) < 0 && errno == EINTR)
        continue;
    file_remove_tree(remote_job_transfer_folder(&args->arena, args_database(args), host_processes[index]));
    host_processes[index] = 0;
    return WIFEXITED(status) && WEXITSTATUS(status) <= EXIT_USAGE ? (ExitCode)WEXITSTATUS(status)
                                                                  : EXIT_ENVIRONMENT;
}

ExitCode remote_hosts_measure(Args *args, RemoteReport *report) {
    Strings hosts = read_hosts(args);
    remote_command_check(args);
    store_close(store_open(args_database(args), STORE_WRITE));
    ssh_lock_create();
    fflush(stdout);
    int pipes[MOST_HOSTS];
    ExitCode codes[MOST_HOSTS], highest_code = EXIT_OK;
    for (size_t i = 0; i < hosts.count; i++)
        pipes[i] = start_host_process(args, hosts, i);
    handle_stop_signals(forward_stop_signal);
    for (size_t i = 0; i < hosts.count; i++)
        codes[i] = wait_for_host_process(args, i);
    handle_stop_signals(SIG_DFL);
    Store *store = store_open(args_database(args), STORE_WRITE);
    for (size_t i = 0, reported = 0; i < hosts.count; i++) {
        int64_t id = 0;
        ExitCode code = codes[i];
        if (read(pipes[i], &id, sizeof id) == sizeof id && id) {
            const RunRecord *run = store_read_run(store, &args->arena, id);
            fputs(reported++ ? "\n" : "", stdout);
            ExitCode report_code = report(args, store, run, host_subfolder(args, hosts, i));
            code = code > EXIT_FINDING ? code : report_code;
        } else if (hosts.count > 1) {
            note("%s did not finish a run", hosts.items[i]);
        }
        close(pipes[i]);
        highest_code = code > highest_code ? code : highest_code;
    }
    store_close(store);
    if (stop_signal)
        exit(128 + stop_signal);
    return highest_code;
}
