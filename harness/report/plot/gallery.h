/* The standard charts, for `run`, `plot all` and the report. */
#pragma once

#include "query/selection.h"

/* Draws a run's charts into `folder` as SVG and PNG, each with its .gp and .dat, and says where they are in
 * one line on standard error. Where gnuplot is absent or the folder cannot be written, it says so and
 * returns. */
void gallery_draw(Store *store, const RunRecord *run, const char *folder);

/* As gallery_draw, for a selection from `store`, and redraws the folder's other clsweep figures too. False
 * where any was not drawn. */
bool gallery_redraw(Store *store, const Selection *selection, const char *folder);

typedef struct {
    const char *kind;
    const char *suite; /* nullptr for a chart of all suites */
    const char *name;  /* of its files, without extension: letters, digits and dashes */
} Exhibit;

/* Starts with its first four fields set. */
typedef struct {
    Arena *arena;
    const char *folder, *formats;
    bool is_thorough; /* every chart that has something to show, whatever the time it takes */
    Exhibit *exhibits;
    size_t count;
    Strings scripts;
    bool has_failed;
} Gallery;

/* Saves the scripts of a selection's charts, for gnuplot_run. */
void gallery_save(Gallery *gallery, const Selection *selection);
