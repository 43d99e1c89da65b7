/* An ssh connection to a shell on a remote host. A process has at most one at a time. */
#pragma once

#include "remote/channel.h"

/* Fails with EXIT_USAGE unless `host` is plain text to ssh and to the commands in its configuration. */
void ssh_check_host(const char *host);

/* A lock that the processes of all hosts share, so that their password prompts and their builds do not mix.
 * Create it before forking those processes. */
void ssh_lock_create(void);
void ssh_lock_acquire(void);
void ssh_lock_release(void);

/* Starts ssh. Each line that it or the remote host writes to standard error is shown after the host's name.
 * With `is_retry`, ssh gives up after 10 seconds and asks for no password. If the connection is lost, the
 * process ends: with the remote exit code if the remote side has reported an error, and otherwise with
 * EXIT_ENVIRONMENT and the message that was last given to ssh_set_disconnect_message(). */
Channel *ssh_open(const char *host, bool is_retry);
void ssh_set_disconnect_message(const char *message);
/* Waits for ssh to end. Returns the remote exit code, or -1 if the connection was lost. */
int ssh_close(void);
/* Ends ssh at once. It is safe to call from a signal handler. */
void ssh_kill(void);
