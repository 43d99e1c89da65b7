/* Figures in which each benchmark is a row, or a block of rows, with a value for each of several series. */
#pragma once

#include "query/side_by_side.h"
#include "query/trial_times.h"
#include "report/plot/plot.h"

/* How many rows fit on a page. */
static constexpr size_t ROW_CHART_MOST_ROWS = 54;

typedef struct {
    const char *name;
    DrawStyle style;
} RowSeries;

/* The value of one series for one benchmark. */
typedef struct {
    double value, low, high;
    const char *value_text;
    const char *absence; /* why there is no value, or nullptr if there is one */
    const char *size;    /* set only where the row's series have different sizes */
    const char *comment; /* where the value comes from, for the data file; nullptr if it was not measured */
    Times samples;       /* sorted, in the unit of the value; unless empty, they are drawn in its place */
} RowValue;

typedef struct {
    const char *name;
    const char *size;       /* set only where all its values have the same size */
    const char *axis_title; /* rows with the same title share a panel */
    RowValue *values;       /* one for each series */
} BenchmarkRow;

typedef struct {
    RowSeries *series;
    size_t series_count;
    BenchmarkRow *rows;
    size_t count;
    double marked_value; /* a vertical line is drawn at this value, unless it is 0 */
} RowChart;

/* Returns a row chart with a series for each device of the selection, and no rows yet. */
RowChart row_chart_of_devices(const Selection *selection);
/* Adds a row whose values are all "not measured". The pointer is valid until the next row is added. */
BenchmarkRow *row_chart_add_row(RowChart *row_chart, Arena *arena, const char *name, const char *axis_title);
/* As row_chart_add_row, for a chart of devices. It also fills in each value's absence, size and comment from
 * `line`, and leaves only the numbers to the caller. */
BenchmarkRow *row_chart_add_results(RowChart *row_chart, Chart *chart, const SideBySideRow *line,
                                    const char *axis_title);

/* Adds the panels to `chart`, leaving out any series that was measured in no row. While all fit on a page,
 * each series has a row of its own with its name and value. Beyond that, a benchmark's series share a row,
 * and a legend tells them apart. */
void row_chart_draw(Chart *chart, const RowChart *row_chart, const PlotOptions *options);
