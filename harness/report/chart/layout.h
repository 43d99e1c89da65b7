/* Places a chart's key, panels and notes on a canvas, so that no text meets another. gnuplot's own placing
 * differs from terminal to terminal, and knows nothing of overlaps. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

/* Distances that the script must keep too. */
static constexpr int KEY_SAMPLE_PT = 15; /* a key's mark or line, before its name */
static constexpr int LABEL_GAP_PT = 4;   /* between an axis and its labels */

/* Sets the canvas's height, and shortens, wraps or drops the chart's texts to fit. Call it once for a chart.
 */
void layout_chart(Chart *chart, Canvas *canvas);

/* The widest label of an axis. */
double layout_labels_pt(const ChartAxis *axis, const Canvas *canvas);

/* Moves each text of a LAYER_NAMES to a free place beside its point. Returns how many found none. */
size_t layout_names(Panel *panel, const Canvas *canvas, Arena *arena);

/* Whether one column would be too narrow for the chart's panels or its texts. */
bool layout_prefers_wide(const Chart *chart);
