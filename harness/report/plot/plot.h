/* The kinds of figure. Each turns a selection into a chart. */
#pragma once

#include "report/chart/chart.h"

typedef enum { PLOT_SCALE_AUTO, PLOT_SCALE_LINEAR, PLOT_SCALE_LOG } PlotScale;

/* Starts as {}. */
typedef struct {
    const char *baseline; /* a device to compare the others with */
    const char *x, *y;    /* names of sizes or tuning axes */
    PlotScale scale;
    size_t most_benchmarks; /* the first so many that suit the kind; 0 takes all */
} PlotOptions;

/* Adds no panel where the selection has nothing for this kind to show. */
typedef void PlotBuilder(Chart *chart, const Selection *selection, const PlotOptions *options);
PlotBuilder plot_compare, plot_scaling, plot_heatmap, plot_unroll, plot_roofline, plot_distribution,
    plot_history, plot_portability;

typedef struct {
    const char *name;
    PlotBuilder *build;
    size_t most_benchmarks; /* unless the user names some */
    const char *needs;      /* what the results must hold */
} PlotKind;

/* Ends with {}. */
extern const PlotKind plot_kinds[];

/* For the kinds' own files. */

static constexpr int PLOT_PANEL_PT = 160; /* the least width of a panel of curves */

/* Whether an axis from `low` to `high` is better logarithmic. */
bool plot_wants_log(const PlotOptions *options, double low, double high);
/* Gives a panel of rates, once it has its points, the scale and the title of its y axis. Long times in ns
 * become µs, ms or s. */
void plot_finish_rates(Chart *chart, Panel *panel, const PlotOptions *options, const char *unit);
/* "Bandwidth (GB/s)" */
const char *plot_title_of(Arena *arena, const char *unit);
/* Whether a kind that has drawn `drawn` benchmarks takes another. */
bool plot_takes_more(const PlotOptions *options, size_t drawn);
/* Adds a key for each subject that the chart has cited. */
void plot_add_device_keys(Chart *chart, const Selection *selection, KeyKind kind);
/* A panel about one entry, headed by its device, benchmark and size. */
Panel *plot_add_entry_panel(Chart *chart, const SelectedResult *entry, const BenchmarkGroup *benchmark_group);
