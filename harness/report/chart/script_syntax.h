/* A gnuplot script that is being written, and how texts and styles are spelled in it on each medium. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

/* Starts with its first two fields set. */
typedef struct {
    const Chart *chart;
    const Canvas *canvas;
    Text commands, data; /* the contents of the .gp and the .dat file */
    size_t block_count;  /* how many blocks `data` has so far */
} Script;

/* Returns the quoted string that draws `text`. */
const char *script_quote(const Script *script, const char *text, Font font);
/* Returns the option " font NAME", or "" where the medium or the font needs none. */
const char *script_font(const Script *script, Font font);
/* Returns the options that draw a point in `style`, as in "pt 7 ps dot lc rgb 0x0072B2". */
const char *script_mark(const Script *script, DrawStyle style);
/* Returns the options that draw a line in `style`, as in "dt solid lc rgb 0x0072B2". */
const char *script_stroke(const Script *script, DrawStyle style);
