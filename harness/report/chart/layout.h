/* Places a chart's legend, panels and notes on a canvas, so that no text overlaps another. gnuplot's own
 * placement differs between its output formats, and does not avoid overlaps. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

/* script.c draws with these distances too. */
static constexpr int LEGEND_SAMPLE_PT = 15; /* the width of the mark or line before a legend's name */
static constexpr int LABEL_GAP_PT = 4;      /* between an axis and its labels */

/* Sets the canvas's height and all positions, and shortens, wraps or drops the chart's texts to fit. Call it
 * only once for a chart. */
void layout_chart(Chart *chart, Canvas *canvas);

/* Returns the width of the axis's widest label, not counting headings. */
double layout_widest_label_pt(const ChartAxis *axis, const Canvas *canvas);

/* Whether one column would be too narrow for the chart's panels or its texts. */
bool layout_prefers_wide(const Chart *chart);
