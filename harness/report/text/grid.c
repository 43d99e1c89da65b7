#include "report/text/grid.h"

#include "base/utf8.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool grid_colours(FILE *out) {
    return isatty(fileno(out)) && !getenv("NO_COLOR") && !text_equal(getenv("TERM"), "dumb");
}

void grid_cell(Grid *grid, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *cell = arena_vformat(&grid->arena, format, values);
    va_end(values);
    *ARENA_PUSH(&grid->arena, grid->cells.items, grid->cells.count) = utf8_make_printable(cell, false);
}

void grid_heading(Grid *grid, const char *titles) {
    Strings pieces = text_split(&grid->arena, titles, "|");
    for (size_t i = 0; i < pieces.count; i++)
        grid_cell(grid, "%s", pieces.items[i]);
}

static int column_width(const Grid *grid, size_t column, size_t columns) {
    int width = 0;
    for (size_t i = column + columns; i < grid->cells.count; i += columns)
        if (utf8_width(grid->cells.items[i]) > width)
            width = utf8_width(grid->cells.items[i]);
    int heading = column < grid->cells.count ? utf8_width(grid->cells.items[column]) : 0;
    return width && heading > width ? heading : width;
}

void grid_print(Grid *grid, FILE *out, int indent) {
    size_t columns = strlen(grid->alignment);
    int *widths = ARENA_NEW(&grid->arena, int, columns);
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(grid, column, columns);
    for (size_t first = 0; grid->cells.count > columns && first + columns <= grid->cells.count;
         first += columns) {
        bool bold = first == 0 && grid_colours(out);
        int owed = indent; /* blanks are printed only before text, so that no line ends in them */
        fputs(bold ? "\033[1m" : "", out);
        for (size_t column = 0; column < columns; column++) {
            const char *cell = grid->cells.items[first + column];
            if (!widths[column])
                continue;
            int spare = widths[column] - utf8_width(cell),
                before = grid->alignment[column] == 'r' ? spare : 0;
            owed += before;
            if (*cell) {
                fprintf(out, "%*s%s", owed, "", cell);
                owed = 0;
            }
            owed += spare - before + 2;
        }
        fputs(bold ? "\033[0m\n" : "\n", out);
    }
    arena_free(&grid->arena);
    grid->cells = (Strings){};
}
