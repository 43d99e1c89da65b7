/* One ssh connection to a shell on another machine. A process holds one at a time. */
#pragma once

#include "remote/channel.h"

/* Fails with EXIT_USAGE unless ssh, and the commands in its configuration, will take `host` as plain text. */
void link_check_host(const char *host);

/* Call it before forking a process for each host. Between link_take_turn and link_end_turn, only one of them
 * runs, so that their questions on the terminal, or their builds, do not mix. */
void link_prepare_turns(void);
void link_take_turn(void);
void link_end_turn(void);

/* Starts ssh. What it and the far side say on standard error is shown behind the host's name. Where the
 * channel breaks, the process ends: with the far side's exit code, else with EXIT_ENVIRONMENT and the
 * message last given to link_set_advice. */
Channel *link_open(const char *host, bool is_impatient);
void link_set_advice(const char *advice);
/* Waits for ssh to end. Returns the far side's exit code, or -1 where the link was lost. */
int link_close(void);
/* Ends ssh at once. Safe in a signal handler. */
void link_cut(void);
