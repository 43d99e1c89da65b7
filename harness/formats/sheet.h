/* The records of a CSV file, one at a time, with the line on which each begins. */
#pragma once

#include <csv.h>

#include "base/text.h"

struct Importer;

/* Starts as {}. */
typedef struct {
    Strings cells; /* of the current record; valid until the next */
    size_t line;
    char separator;
    bool is_cut_short; /* the file ends in this record, without a line break */

    /* sheet.c's own */
    struct Importer *importer;
    struct csv_parser parser;
    Arena arena;
    size_t offset, lines_read;
    bool has_record;
} Sheet;

/* Stops at the header: the first record, under any usual separator, that `is_header` accepts. Title rows may
 * come before it. False where the top of the file has none. Opening again starts again. */
bool sheet_open(Sheet *sheet, struct Importer *importer, bool (*is_header)(Strings cells));
/* Passes over empty records, and sets the intake's line. False at the end. */
bool sheet_next(Sheet *sheet);
/* Back to the top of the file, title rows included. */
void sheet_rewind(Sheet *sheet);
void sheet_close(Sheet *sheet);

/* Where the header has this column; SIZE_MAX where it has not. */
size_t sheet_position(Strings header, const char *name);
/* Of the current record; nullptr where it is empty or the record has no such position. */
const char *sheet_cell(const Sheet *sheet, size_t position);
/* Refuses a record with more cells than the header, or that the end of the file cuts off. */
void sheet_require_width(const Sheet *sheet, size_t width);
