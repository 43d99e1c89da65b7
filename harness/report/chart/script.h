/* Writes a chart that has been laid out as a gnuplot script and its data file. */
#pragma once

#include "report/chart/script_syntax.h"

/* Both files begin with this text. clsweep replaces or runs no file that lacks it. */
#define SCRIPT_SIGNATURE "# clsweep figure"
/* In the script, the list of the formats that it draws follows this text. */
#define SCRIPT_LOOP "\ndo for [format in '"

/* Fills `script->commands` and `script->data`, which the caller frees. `name` is the files' name without
 * folder and extension, and `formats` is a list such as "svg png". */
void script_write(Script *script, const char *name, const char *formats);
