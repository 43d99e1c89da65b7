/* Rows of plain text, and the formats that they are written in. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *text;
    const char *below; /* a smaller second line, or nullptr */
    double order;      /* what a page sorts a number by; 0 where it is none */
} TableCell;

/* Starts with its first two fields set. The first row is the heading. */
typedef struct {
    Arena *arena;
    const char *alignment; /* one letter a column: left, right, or preformatted */
    TableCell *cells;
    size_t cell_count;
    size_t
        key_columns; /* where above 0, LaTeX splits a wide table, and repeats so many columns in each part */
    Strings notes;
} Table;

/* Adds the next cell, row by row. nullptr is empty. The pointer lasts until the next call. */
TableCell *table_add(Table *table, const char *text);
/* Adds one cell for each piece of "a|b|c". */
void table_add_all(Table *table, const char *texts);

typedef enum { TABLE_MARKDOWN, TABLE_LATEX, TABLE_CSV, TABLE_HTML } TableFormat;

/* All but CSV leave out the columns that have only a heading; CSV leaves out the notes. */
void table_write(Text *out, const Table *table, TableFormat format);
