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
#define METRIC_OPTION \
    {"metric", 0, "NAME", "use this metric, such as median_ns, gb_per_s or clock_mhz, not each benchmark's own"}
// clang-format on
/* Returns the filter that those options describe. An option that the command does not have selects all. */
Filter selection_options_filter(Args *args);

/* Both groups of options, with --name and --reference. */
extern const Option selection_options[];

/* The open databases and the filter that a selection is loaded from. */
typedef struct {
    Store *store; /* nullptr if there is no database, and only --reference is shown. */
    Store *reference;
    Filter filter;
} SelectionSources;

void selection_options_open(SelectionSources *choice, Args *args);
/* Fails with EXIT_USAGE if the selection is empty. */
Selection selection_options_load(const SelectionSources *choice, Args *args);
void selection_options_close(SelectionSources *choice);
