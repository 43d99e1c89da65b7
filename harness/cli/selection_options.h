/* The options with which plot, table and report choose their results. */
#pragma once

#include "cli/command.h"
#include "query/selection.h"

/* Rows for a table of options. */
// clang-format off
#define SELECTOR_OPTIONS \
    {"device", 0, "SEL", "a comma list of all, cpu, gpu, PLATFORM:DEVICE, a device_id or a part of a name"}, \
    {"suite", 0, "NAME[,...]", "only these suites"}, \
    {"benchmark", 0, "NAME[,...]", "only these benchmarks, each NAME or SUITE/NAME"}, \
    {"size", 0, "NAME=VALUE[,...]", "only this size, such as n=2^20"}
#define RUN_SELECTOR_OPTIONS \
    {"run", 0, "RUN", "this run, by id, UUID or label; may be repeated"}, \
    {"label", 0, "TEXT", "the runs with this label; may be repeated"}
// clang-format on
/* What those options say. One that the command lacks selects all. */
Filter selection_options_filter(Args *args);

/* Both groups, with --name and --reference. */
extern const Option selection_options[];

typedef struct {
    Store *store; /* nullptr where there is no database, and --reference stands alone */
    Store *reference;
    Filter filter;
} Choice;

void selection_options_open(Choice *choice, Args *args);
/* Fails with EXIT_USAGE where it is empty. */
Selection selection_options_load(const Choice *choice, Args *args);
void selection_options_close(Choice *choice);

/* Writes `text` to the file, or with nullptr to standard output, and frees it. Never replaces the database.
 */
void selection_options_deliver(const Args *args, Text *text, const char *path);
