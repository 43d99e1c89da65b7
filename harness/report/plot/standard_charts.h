/* The standard charts: the set that `run`, `plot all` and `report` draw without being told which. */
#pragma once

#include "query/selection.h"

/* Draws a run's charts into `folder` as SVG and PNG, each with its .gp and .dat file, and says on standard
 * error where they are. If gnuplot is absent or the folder cannot be written, it says so and returns. */
void standard_charts_draw_run(Store *store, const RunRecord *run, const char *folder);

/* Does the same for a selection from `store`, and also redraws clsweep's other figures in the folder. Returns
 * false if any chart was not drawn. */
[[nodiscard]] bool standard_charts_redraw(Store *store, const Selection *selection, const char *folder);

typedef struct {
    const char *kind;
    const char *suite; /* nullptr for a chart of all suites */
    const char *name;  /* of its files, without extension: only letters, digits, dashes and underscores */
} SavedChart;

/* Starts with its first four fields set. */
typedef struct {
    Arena *arena;
    const char *folder, *formats;
    bool is_thorough; /* save every chart that has something to show, however long drawing them takes */
    SavedChart *saved;
    size_t count;
    Strings scripts;
    bool has_failed; /* a script could not be saved, and no later one was tried */
} StandardCharts;

/* Saves the scripts of a selection's charts, which gnuplot_run(charts->scripts) then draws. */
void standard_charts_save(StandardCharts *charts, const Selection *selection);
