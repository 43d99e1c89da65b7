/* Ctrl-C and its like, put off to a moment at which the process can exit in good order. */
#pragma once

/* From now on SIGINT, SIGTERM and SIGHUP only ask; a second one ends the process at once. A closed pipe, or a
 * file past its size limit, is an error of the write, and no signal. */
void interrupt_catch(void);

bool interrupt_is_asked(void);

/* Exits with 128 and the signal's number, running what atexit holds, if one has asked. */
void interrupt_exit_if_asked(void);
