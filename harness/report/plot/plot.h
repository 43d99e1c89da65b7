/* What all kinds of figure share. Each kind has a file plot_NAME.c, which turns a selection into a chart. */
#pragma once

#include "report/chart/chart.h"

/* In the order of `clsweep plot --scale`. */
typedef enum : uint8_t { PLOT_SCALE_AUTO, PLOT_SCALE_LINEAR, PLOT_SCALE_LOG } PlotScale;

/* Starts as {}. */
typedef struct {
    const char *baseline; /* a device to compare the others with */
    const char *x, *y;    /* names of sizes or tuning axes */
    const char *metric;   /* as in Filter */
    PlotScale scale;
    size_t most_benchmarks; /* only the first so many that suit the kind are drawn; 0 means all */
} PlotOptions;

/* Adds the figure to an empty chart. It adds no panel if the selection has nothing for this kind to show. */
typedef void PlotBuilder(Chart *chart, const Selection *selection, const PlotOptions *options);

/* The least width of a panel of curves. */
static constexpr int PLOT_PANEL_PT = 160;

/* Whether an axis from `low` to `high` should be logarithmic. */
bool plot_wants_log(const PlotOptions *options, double low, double high);
/* Sets the scale and the title of a panel's y axis, after all its rates have been added. Long times in ns are
 * converted to µs, ms or s. */
void plot_finish_rate_axis(Chart *chart, Panel *panel, const PlotOptions *options, const char *unit);
/* Returns a title such as "Bandwidth (GB/s)". */
const char *plot_axis_title(Arena *arena, const char *unit);
/* Whether a figure that shows `drawn` benchmarks may show another. */
bool plot_takes_more(const PlotOptions *options, size_t drawn);
/* Adds a legend entry for each device that chart_add_source() has recorded. */
void plot_add_device_legend(Chart *chart, const Selection *selection, LegendKind kind);
/* Adds a panel about one result, with its device as the title and its benchmark and size as the subtitle. */
Panel *plot_add_result_panel(Chart *chart, const SelectedResult *selected, const BenchmarkGroup *benchmark);
