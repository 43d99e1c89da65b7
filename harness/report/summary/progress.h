/* How far a run is, on standard error: a bar with the time left on a terminal, else one line for each title.
 */
#pragma once

/* Until this is called, the others do nothing. The work is in any unit. */
void progress_start(double total_work);
void progress_stop(void);

/* Keeps `title`. */
void progress_title(const char *title);
/* The last piece of work is done, and one of this size begins. */
void progress_next(double work);
/* The share of that piece that is done, from 0 to 1. */
void progress_within(double share);
