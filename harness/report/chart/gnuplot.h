/* Saves charts as gnuplot scripts, and runs gnuplot on them. It never replaces a file of the user's. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

/* Lays the chart out, and writes STEM.gp and STEM.dat. Returns the script's path. It prints a message and
 * returns nullptr if a write fails, or if a file of either name exists that clsweep did not write. */
[[nodiscard]] const char *gnuplot_save(Chart *chart, Canvas canvas, const char *stem, const char *formats);

/* Whether the file is one that gnuplot_save wrote. */
bool gnuplot_is_clsweep_file(const char *path);
/* Whether STEM.gp is such a file, and STEM.FORMAT is among the pictures that it draws. */
bool gnuplot_script_draws(const char *stem, const char *format);
/* Call this before drawing under a name that the user did not choose. It prints a message and returns false
 * if the figure would replace a picture that has no clsweep script beside it. */
[[nodiscard]] bool gnuplot_may_draw(const char *stem, const char *formats);

typedef enum : uint8_t { GNUPLOT_DREW, GNUPLOT_ABSENT, GNUPLOT_FAILED, GNUPLOT_CUT_SHORT } GnuplotOutcome;

/* Runs the scripts in parallel, with at most one process for each core, and waits for them. */
[[nodiscard]] GnuplotOutcome gnuplot_run(Strings scripts);

/* Returns what went wrong and how to fix it, or "" for GNUPLOT_DREW. */
const char *gnuplot_explain(GnuplotOutcome outcome);
