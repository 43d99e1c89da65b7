#include "remote/ssh.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/utf8.h"

enum { SSH_FAILED = 255, RELAY_WAIT_MS = 100, MOST_LINE_BYTES = 2048 };

static struct {
    const char *host, *advice;
    volatile pid_t ssh;
    Channel channel;
    int errors;
    pthread_t relay;
    atomic_bool has_ended;
} held;

static FILE *turns;

void ssh_check_host(const char *host) {
    bool is_plain = *host && *host != '-';
    for (const char *at = host; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("._-+@:/%[]", *at);
    if (!is_plain)
        fail(EXIT_USAGE,
             "--on takes [USER@]HOST, ssh://[USER@]HOST:PORT or a name from ~/.ssh/config, not '%s'", host);
}

void ssh_prepare_turns(void) {
    turns = tmpfile();
    if (turns)
        fcntl(fileno(turns), F_SETFD, FD_CLOEXEC);
}

static void lock_turns(int command) {
    while (turns && lockf(fileno(turns), command, 0) != 0 && errno == EINTR)
        continue;
}

void ssh_take_turn(void) {
    lock_turns(F_LOCK);
}

void ssh_end_turn(void) {
    lock_turns(F_ULOCK);
}

/* A shared connection (ControlPersist) can keep the pipe open, so its end is not waited for. */
static void *relay_errors(void *unused) {
    char line[MOST_LINE_BYTES + 1], byte = 0;
    for (size_t length = 0, is_open = 1; is_open;) {
        bool is_last = held.has_ended;
        if (poll(&(struct pollfd){.fd = held.errors, .events = POLLIN}, 1, is_last ? 0 : RELAY_WAIT_MS) <=
                0 &&
            !is_last)
            continue;
        is_open = read(held.errors, &byte, 1) == 1;
        if (is_open && byte != '\n' && byte != '\r')
            line[length++] = byte;
        if (length && (!is_open || byte == '\n' || length == MOST_LINE_BYTES)) {
            line[length] = '\0';
            fprintf(stderr, "%s: %s\n", held.host, utf8_make_printable(line, false));
            length = 0;
        }
    }
    return unused;
}

int ssh_close(void) {
    int status = 0;
    close(held.channel.out);
    close(held.channel.in);
    while (waitpid(held.ssh, &status, 0) < 0 && errno == EINTR)
        continue;
    held.ssh = 0;
    held.has_ended = true;
    pthread_join(held.relay, nullptr);
    close(held.errors);
    return WIFEXITED(status) && WEXITSTATUS(status) != SSH_FAILED ? WEXITSTATUS(status) : -1;
}

void ssh_cut(void) {
    if (held.ssh)
        kill(held.ssh, SIGTERM);
}

void ssh_set_advice(const char *advice) {
    held.advice = advice;
}

static void give_up(void) {
    int code = ssh_close();
    if (code == EXIT_USAGE || code == EXIT_ENVIRONMENT) /* it has said why */
        exit(code);
    fail(EXIT_ENVIRONMENT, "%s: %s", held.host, held.advice);
}

/* The far side's login shell sees the one word "sh"; all else goes through standard input. */
static void spawn_ssh(bool is_impatient, const int *streams) {
    const char *words[12] = {"ssh", "-T", "-oRemoteCommand=none", "-oServerAliveInterval=15"};
    size_t count = 4;
    if (is_impatient) {
        words[count++] = "-oConnectTimeout=10";
        words[count++] = "-oBatchMode=yes";
    }
    words[count++] = "--";
    words[count++] = held.host;
    words[count] = "sh";
    ChildSpec child = {
        .words = words,
        .redirects = {{STDIN_FILENO, streams[0]}, {STDOUT_FILENO, streams[1]}, {STDERR_FILENO, streams[2]}}};
    pid_t ssh = 0;
    int error = child_start(&child, &ssh);
    if (error)
        fail(EXIT_ENVIRONMENT, "cannot start ssh, which --on needs (Debian: openssh-client): %s",
             strerror(error));
    held.ssh = ssh;
}

Channel *ssh_open(const char *host, bool is_impatient) {
    int ends[3][2];
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (pipe(ends[i]) != 0 || fcntl(ends[i][0], F_SETFD, FD_CLOEXEC) != 0 ||
            fcntl(ends[i][1], F_SETFD, FD_CLOEXEC) != 0)
            fail(EXIT_ENVIRONMENT, "cannot make a pipe: %s", strerror(errno));
    const int streams[] = {ends[0][0], ends[1][1], ends[2][1]};
    held.host = host;
    spawn_ssh(is_impatient, streams);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        close(streams[i]);
    held.channel = (Channel){.in = ends[1][0], .out = ends[0][1], .on_break = give_up};
    held.errors = ends[2][0];
    held.has_ended = false;
    fcntl(held.errors, F_SETFL, O_NONBLOCK);
    if (pthread_create(&held.relay, nullptr, relay_errors, nullptr) != 0)
        fail(EXIT_ENVIRONMENT, "cannot start a thread");
    return &held.channel;
}
