/* A chart that has been laid out, as a gnuplot script and its data. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

/* How both files begin. Only such files are ever replaced or run. */
#define SCRIPT_SIGNATURE "# clsweep figure"
/* What comes before the list of formats. */
#define SCRIPT_LOOP "\ndo for [format in '"

typedef struct {
    const Chart *chart;
    const Canvas *canvas;
    Text commands, data;
    size_t block_count; /* in the data */
} Script;

/* `name` is the files' name without folder and extension; `formats` is a list such as "svg png". */
void script_write(Script *script, const char *name, const char *formats);

/* For the files that write a script. */

/* The quoted string that draws `text`.  */
const char *script_quote(const Script *script, const char *text, Font font);
/* " font ...", or nothing. */
const char *script_font(const Script *script, Font font);
/* "pt ... lc ...", and "dt ... lc ...". */
const char *script_mark(const Script *script, Pen pen);
const char *script_stroke(const Script *script, Pen pen);
/* Writes the panel's points to the data, and the command that plots them. */
void script_plot(Script *script, const Panel *panel);
