/* Figures in which each benchmark is a row, or a block of rows, with a value for each of several series. */
#pragma once

#include "report/plot/plot.h"

enum { RANKS_MOST_ROWS = 54 }; /* that a page holds */

typedef struct {
    const char *name;
    Pen pen;
} Series;

typedef struct {
    double value, low, high;
    const char *shown;   /* the value as text */
    const char *absence; /* why there is no value, else nullptr */
    const char *size;    /* where the row's series differ in it, else nullptr */
    const char *comment;
    LaunchTimes spread; /* in units of the value; drawn in its place, unless empty */
} Score;

typedef struct {
    const char *name;
    const char *size;       /* that its scores share, else nullptr */
    const char *axis_title; /* rows with one title share a panel */
    Score *scores;          /* by series */
} Rank;

typedef struct {
    Series *series;
    size_t series_count;
    Rank *ranks;
    size_t count;
    double marked_value; /* gets a line, unless 0 */
} Ranks;

/* The series of a selection's devices, and no rank yet. */
Ranks ranks_of_devices(const Selection *selection);
Rank *ranks_add(Ranks *ranks, Arena *arena, const char *name, const char *axis_title);

/* A series without a comment in any row is left out. While they fit a page, each series has a row of its own,
 * with its name and value; beyond that, a benchmark's series share a row and a key tells them apart. */
void ranks_draw(Chart *chart, const Ranks *ranks, const PlotOptions *options);
