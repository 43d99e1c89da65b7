/* Stops a suite file that loops for ever. A thread checks every open suite once a second, because a permanent
 * Lua hook would halve the speed of every `expect`. */
#pragma once

#include "suite/suite.h"

/* Starts to enforce the time limit of each interpreter_call on this suite. */
void watchdog_add(Suite *suite);
/* Must be called before the suite's interpreter is closed. */
void watchdog_remove(Suite *suite);
