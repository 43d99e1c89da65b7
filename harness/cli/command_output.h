/* Writing what a command has produced to its --output file or to standard output. */
#pragma once

#include "cli/command.h"

/* Writes `text` to `path`, or to standard output if that is nullptr, and frees the text. Fails with
 * EXIT_USAGE if `path` is the database. */
void command_output_write(const Args *args, Text *text, const char *path);
