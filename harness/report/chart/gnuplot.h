/* Saving charts as scripts, and running gnuplot on them. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

/* Lays the chart out, and writes STEM.gp and STEM.dat. Returns the script's path, or NULL after a message.
 * Files of those names that clsweep did not write are left alone. */
const char *gnuplot_save(Chart *chart, Canvas canvas, const char *stem, const char *formats);

/* Whether the file is one that gnuplot_save wrote. */
bool gnuplot_is_ours(const char *path);

typedef enum { GNUPLOT_DREW, GNUPLOT_ABSENT, GNUPLOT_FAILED } GnuplotOutcome;

/* Runs the scripts, in one process for each core at most. */
GnuplotOutcome gnuplot_run(Strings scripts);

/* What went wrong, and the fix; "" where nothing did. */
const char *gnuplot_trouble(GnuplotOutcome outcome);
