/* Reads the records of an imported CSV file one at a time, through libcsv. */
#pragma once

#include <csv.h>

#include "formats/importer.h"

typedef struct {
    Strings cells; /* the current record, valid until the next one is read */
    size_t line;   /* the line on which that record begins */

    /* The rest is private to csv_reader.c. */
    Importer *importer;
    char separator;
    struct csv_parser parser;
    Arena arena;
    size_t offset, lines_read;
    bool has_record;
    bool is_truncated; /* the file ends in this record, without a line break */
} CsvReader;

/* Returns a reader whose current record is the header: the first record that `is_header` accepts, with any of
 * the usual separators. Title rows may come before it. Returns nullptr if the top of the file has no header.
 * The importer owns the reader. */
CsvReader *csv_reader_open(Importer *importer, bool (*is_header)(Strings cells));
/* Reads the next record that is not empty, and sets the importer's line. Returns false at the end. */
[[nodiscard]] bool csv_reader_next(CsvReader *reader);
/* Goes back to the top of the file, before any title rows. */
void csv_reader_rewind(CsvReader *reader);
/* Goes back to an earlier record, given the line on which it begins. */
void csv_reader_return_to(CsvReader *reader, size_t line);

/* Returns the position of a column in the header, or SIZE_MAX if there is no such column. */
size_t csv_reader_find_column(Strings header, const char *name);
/* Returns a cell of the current record, or nullptr if it is empty or past the record's end. */
const char *csv_reader_cell(const CsvReader *reader, size_t position);
/* Refuses the current record if it has more than `width` cells, or if the end of the file cuts it off. */
void csv_reader_require_width(const CsvReader *reader, size_t width);
