/* Reads kernel sources and puts their included files in place. The driver then needs no file, built-in
 * kernels can include each other, and one hash covers all that is compiled. */
#pragma once

#include "suite/suite.h"

/* Fills in all of `routine` but its steps, from the Lua table on top of the stack. That table has `options`,
 * and may have `files`, `code` and `probe`. Each distinct source is read once for each suite. */
void source_read(Suite *suite, Arena *arena, Routine *routine);
