/* A table of plain text, and the formats in which it is written: terminal, Markdown, LaTeX, CSV and HTML.
 *
 *     Table table = {arena, .alignment = "lr"};
 *     table_add_heading(&table, "benchmark|samples");
 *     table_add(&table, name);
 *     table_add_format(&table, "%zu", count);
 *     table_print(&table, stdout, 0);
 */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/text.h"

typedef struct {
    const char *text;
    const char *subtext; /* a smaller second line, or nullptr; formats without one put it in parentheses */
    double sort_value; /* the HTML page sorts the cell by this number where it is above 0, else by its text */
} TableCell;

/* Starts with its first two fields set. The first row is the heading. */
typedef struct {
    Arena *arena;
    const char *alignment; /* one letter for each column: l (left), r (right) or p (preformatted) */
    /* A column that has only a heading is left out unless this is set. CSV always keeps it. */
    bool keeps_empty_columns;
    /* Where this is above 0, LaTeX splits a wide table, and repeats so many leading columns in each part. */
    size_t key_column_count;
    Strings notes; /* Markdown, LaTeX and HTML write these below the table */
    TableCell *cells;
    size_t cell_count;
} Table;

/* Adds one cell for each piece of "a|b|c". */
void table_add_heading(Table *table, const char *titles);
/* These two add the next cell, row by row, and copy its text. A nullptr `text` adds an empty cell. The
 * returned pointer is valid until the next cell is added. */
TableCell *table_add(Table *table, const char *text);
TableCell *table_add_format(Table *table, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether the table has any row below its heading. */
bool table_has_rows(const Table *table);

/* The first three are in the order of `clsweep table --format`. */
typedef enum : uint8_t { TABLE_MARKDOWN, TABLE_LATEX, TABLE_CSV, TABLE_HTML } TableFormat;

/* Appends the table to `out`, with its texts escaped as the format needs. */
void table_write(Text *out, const Table *table, TableFormat format);
/* Appends the table as aligned columns behind `indent` blanks, or nothing if it has no rows. Control
 * characters become blanks. */
void table_write_terminal(Text *out, const Table *table, int indent);
/* Prints the same, with a bold heading where `out` is a terminal that allows it. */
void table_print(const Table *table, FILE *out, int indent);
