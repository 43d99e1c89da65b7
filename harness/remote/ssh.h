/* One ssh connection to a shell on another machine. A process holds one at a time. */
#pragma once

#include "remote/channel.h"

/* Fails with EXIT_USAGE unless ssh, and the commands in its configuration, will take `host` as plain text. */
void ssh_check_host(const char *host);

/* Call it before forking a process for each host. Between ssh_take_turn and ssh_end_turn, only one of them
 * runs, so that their questions on the terminal, or their builds, do not mix. */
void ssh_prepare_turns(void);
void ssh_take_turn(void);
void ssh_end_turn(void);

/* Starts ssh. What it and the far side say on standard error is shown behind the host's name. Where the
 * channel breaks, the process ends: with the far side's exit code, else with EXIT_ENVIRONMENT and the
 * message last given to ssh_set_advice. */
Channel *ssh_open(const char *host, bool is_impatient);
void ssh_set_advice(const char *advice);
/* Waits for ssh to end. Returns the far side's exit code, or -1 where the link was lost. */
int ssh_close(void);
/* Ends ssh at once. Safe in a signal handler. */
void ssh_cut(void);
