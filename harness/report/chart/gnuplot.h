/* Saving charts as scripts, and running gnuplot on them. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

/* Lays the chart out, and writes STEM.gp and STEM.dat. Returns the script's path, or nullptr after a message.
 * Files of those names that clsweep did not write are left alone. */
const char *gnuplot_save(Chart *chart, Canvas canvas, const char *stem, const char *formats);

/* Whether the file is one that gnuplot_save wrote. */
bool gnuplot_is_ours(const char *path);
/* Whether STEM.gp is such a file, and draws STEM.FORMAT. */
bool gnuplot_draws(const char *stem, const char *format);
/* For a name that the user did not choose: false, after a message, where the figure would replace pictures
 * that have no script of clsweep's beside them. */
bool gnuplot_is_free(const char *stem, const char *formats);

typedef enum { GNUPLOT_DREW, GNUPLOT_ABSENT, GNUPLOT_FAILED, GNUPLOT_CUT_SHORT } GnuplotOutcome;

/* Runs the scripts, in one process for each core at most. */
GnuplotOutcome gnuplot_run(Strings scripts);

/* What went wrong, and the fix; "" where nothing did. */
const char *gnuplot_trouble(GnuplotOutcome outcome);
