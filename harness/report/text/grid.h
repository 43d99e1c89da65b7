/* Aligned columns for a terminal. */
#pragma once

#include <stdio.h>

#include "base/text.h"

/* Starts as {.alignment = "llr"}: one letter a column, left or right. The first row is the heading. */
typedef struct {
    const char *alignment;
    Arena arena;
    Strings cells;
} Grid;

/* Adds the next cell, row by row. Control characters become blanks. */
void grid_cell(Grid *grid, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds one cell for each piece of "a|b|c". */
void grid_heading(Grid *grid, const char *titles);
/* Prints the rows behind `indent` blanks, leaving out columns with only a heading, and frees the grid. */
void grid_print(Grid *grid, FILE *out, int indent);

/* Whether `out` is a terminal that wants colour. */
bool grid_colours(FILE *out);
