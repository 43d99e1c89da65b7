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

/* The exit code with which ssh reports its own failure. */
static constexpr int SSH_FAILED = 255;
static constexpr int RELAY_WAIT_MS = 100;
static constexpr size_t MOST_LINE_BYTES = 2048;

static struct {
    const char *host, *disconnect_message;
    volatile pid_t ssh;
    Channel channel;
    int errors;
    pthread_t relay;
    atomic_bool has_ended;
} connection;

static FILE *lock_file;

void ssh_check_host(const char *host) {
    bool is_plain = *host && *host != '-';
    for (const char *at = host; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("._-+@:/%[]", *at);
    if (!is_plain)
        fail(EXIT_USAGE,
             "--on takes [USER@]HOST, ssh://[USER@]HOST:PORT or a name from ~/.ssh/config, not '%s'", host);
}

void ssh_lock_create(void) {
    lock_file = tmpfile();
    if (lock_file)
        fcntl(fileno(lock_file), F_SETFD, FD_CLOEXEC);
}

static void change_lock(int command) {
    while (lock_file && lockf(fileno(lock_file), command, 0) != 0 && errno == EINTR)
        continue;
}

void ssh_lock_acquire(void) {
    change_lock(F_LOCK);
}

void ssh_lock_release(void) {
    change_lock(F_ULOCK);
}

/* A thread that copies ssh's standard error to this process's. A shared connection (ControlPersist) can keep
 * the pipe open after ssh has ended, so the thread does not wait for the pipe to close. */
static void *relay_errors(void *unused) {
    char line[MOST_LINE_BYTES + 1], byte = 0;
    for (size_t length = 0, is_open = 1; is_open;) {
        bool is_last = connection.has_ended;
        struct pollfd errors = {.fd = connection.errors, .events = POLLIN};
        if (!is_last && poll(&errors, 1, RELAY_WAIT_MS) <= 0)
            continue;
        is_open = read(connection.errors, &byte, 1) == 1;
        if (is_open && byte != '\n' && byte != '\r')
            line[length++] = byte;
        if (length && (!is_open || byte == '\n' || length == MOST_LINE_BYTES)) {
            line[length] = '\0';
            fprintf(stderr, "%s: %s\n", connection.host, utf8_make_printable(line, false));
            length = 0;
        }
    }
    return unused;
}

int ssh_close(void) {
    int status = 0;
    close(connection.channel.out);
    close(connection.channel.in);
    while (waitpid(connection.ssh, &status, 0) < 0 && errno == EINTR)
        continue;
    connection.ssh = 0;
    connection.has_ended = true;
    pthread_join(connection.relay, nullptr);
    close(connection.errors);
    return WIFEXITED(status) && WEXITSTATUS(status) != SSH_FAILED ? WEXITSTATUS(status) : -1;
}

void ssh_kill(void) {
    if (connection.ssh)
        kill(connection.ssh, SIGTERM);
}

void ssh_set_disconnect_message(const char *message) {
    connection.disconnect_message = message;
}

static void exit_on_disconnect(void) {
    int code = ssh_close();
    if (code == EXIT_USAGE || code == EXIT_ENVIRONMENT) /* The remote side has printed the reason. */
        exit(code);
    fail(EXIT_ENVIRONMENT, "%s: %s", connection.host, connection.disconnect_message);
}

/* The remote login shell sees only the word "sh". Everything else goes through standard input. */
static void spawn_ssh(bool is_retry, const int *streams) {
    const char *words[12] = {"ssh", "-T", "-oRemoteCommand=none", "-oServerAliveInterval=15"};
    size_t count = 4;
    if (is_retry) {
        words[count++] = "-oConnectTimeout=10";
        words[count++] = "-oBatchMode=yes";
    }
    words[count++] = "--";
    words[count++] = connection.host;
    words[count] = "sh";
    ChildSpec child = {
        .words = words,
        .redirects = {{STDIN_FILENO, streams[0]}, {STDOUT_FILENO, streams[1]}, {STDERR_FILENO, streams[2]}}};
    pid_t ssh = 0;
    int error = child_start(&child, &ssh);
    if (error)
        fail(EXIT_ENVIRONMENT, "cannot start ssh, which --on needs (Debian: openssh-client): %s",
             strerror(error));
    connection.ssh = ssh;
}

static void open_pipe(int ends[2]) {
    if (pipe(ends) != 0 || fcntl(ends[0], F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0)
        fail(EXIT_ENVIRONMENT, "cannot make a pipe: %s", strerror(errno));
}

Channel *ssh_open(const char *host, bool is_retry) {
    int input[2], output[2], errors[2];
    open_pipe(input);
    open_pipe(output);
    open_pipe(errors);
    const int streams[] = {input[0], output[1], errors[1]};
    connection.host = host;
    spawn_ssh(is_retry, streams);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        close(streams[i]);
    connection.channel = (Channel){.in = output[0], .out = input[1], .on_disconnect = exit_on_disconnect};
    connection.errors = errors[0];
    connection.has_ended = false;
    fcntl(connection.errors, F_SETFL, O_NONBLOCK);
    if (pthread_create(&connection.relay, nullptr, relay_errors, nullptr) != 0)
        fail(EXIT_ENVIRONMENT, "cannot start a thread");
    return &connection.channel;
}
