/* The table of the kinds of figure that `clsweep plot` draws. To add one, write its plot_NAME.c, and add its
 * row in plot_kinds.c and its line to the help text in cli/cmd_plot.c. */
#pragma once

#include "report/plot/plot.h"

typedef struct {
    const char *name;
    PlotBuilder *build;
    const char *needs;      /* what the results must contain, for the message that there is nothing to draw */
    size_t most_benchmarks; /* how many it draws unless the user names some; 0 means all */
    bool takes_baseline, takes_x, takes_y, takes_metric; /* which of the PlotOptions it reads */
} PlotKind;

/* Ends with {}. */
extern const PlotKind plot_kinds[];
