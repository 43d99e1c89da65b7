#include "report/text/grid.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The length of the UTF-8 character at `at`, which is past ASCII; 0 where it is none that XML allows. */
static size_t character_length(const unsigned char *at) {
    static const unsigned least_codes[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *at >= 0xF8 ? 0 : *at >= 0xF0 ? 4 : *at >= 0xE0 ? 3 : *at >= 0xC0 ? 2 : 0;
    unsigned code = *at & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    bool is_barred = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return code < least_codes[length] || is_barred ? 0 : length;
}

char *grid_plain(char *text, bool keep_lines) {
    for (unsigned char *at = (unsigned char *)text; *at;) {
        size_t length = *at < 0x80 ? 1 : character_length(at);
        bool is_control = *at < ' ' || *at == 0x7F || (length == 2 && *at == 0xC2 && at[1] < 0xA0);
        if (!length)
            *at++ = '?';
        else if (is_control && !(keep_lines && *at == '\n'))
            memset(at, ' ', length);
        at += length;
    }
    return text;
}

bool grid_colours(FILE *out) {
    return isatty(fileno(out)) && !getenv("NO_COLOR") && !text_equal(getenv("TERM"), "dumb");
}

void grid_cell(Grid *grid, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *cell = arena_vformat(&grid->arena, format, values);
    va_end(values);
    *ARENA_PUSH(&grid->arena, grid->cells.items, grid->cells.count) = grid_plain(cell, false);
}

void grid_heading(Grid *grid, const char *titles) {
    Strings pieces = text_split(&grid->arena, titles, "|");
    for (size_t i = 0; i < pieces.count; i++)
        grid_cell(grid, "%s", pieces.items[i]);
}

/* Of UTF-8. The characters from U+3000 on, Chinese among them, take two columns. */
static int width_of(const char *text) {
    int width = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        width += *at >= 0xE3 ? 2 : (*at & 0xC0) != 0x80;
    return width;
}

static int column_width(const Grid *grid, size_t column, size_t columns) {
    int width = 0;
    for (size_t i = column + columns; i < grid->cells.count; i += columns)
        if (width_of(grid->cells.items[i]) > width)
            width = width_of(grid->cells.items[i]);
    int heading = column < grid->cells.count ? width_of(grid->cells.items[column]) : 0;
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
            int spare = widths[column] - width_of(cell), before = grid->alignment[column] == 'r' ? spare : 0;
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
