/* Defers Ctrl-C and similar signals until the process can exit cleanly. */
#pragma once

/* From now on SIGINT, SIGTERM and SIGHUP only record a request to exit; a second signal ends the process at
 * once. Writing to a closed pipe, or past the file size limit, then fails with an error instead of raising a
 * signal. */
void interrupt_catch(void);

bool interrupt_is_asked(void);

/* Exits with 128 and the signal's number, running what atexit holds, if such a signal has arrived. */
void interrupt_exit_if_asked(void);
