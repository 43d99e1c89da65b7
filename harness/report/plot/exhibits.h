/* The standard charts of any selection, for `plot all` and the report. gallery.c chooses them. */
#pragma once

#include "report/chart/gnuplot.h"

/* As gallery_draw, for a selection from `store`, and redraws the folder's other clsweep figures too. False
 * where any was not drawn. */
bool gallery_redraw(Store *store, const Selection *selection, const char *folder);

typedef struct {
    const char *kind;
    const char *suite; /* NULL for a chart of all suites */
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
