/* The options with which plot, table and report choose their results. */
#pragma once

#include "cli/command.h"
#include "report/choice/selection.h"

extern const Option choosing_options[];

typedef struct {
    Store *store; /* nullptr where there is no database, and --reference stands alone */
    Store *reference;
    Filter filter;
} Choice;

void choosing_open(Choice *choice, Args *args);
/* Fails with EXIT_USAGE where it is empty. */
Selection choosing_load(const Choice *choice, Args *args);
void choosing_close(Choice *choice);

/* Writes `text` to the file, or with nullptr to standard output, and frees it. Never replaces the database.
 */
void choosing_deliver(const Args *args, Text *text, const char *path);
