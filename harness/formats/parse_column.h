/* Parses the text of one column of an imported row, in the file's locale. Text that does not suit its column
 * refuses the file. */
#pragma once

#include "formats/flat_row.h"
#include "formats/importer.h"

/* Sets the column's field in `row`. Empty text leaves the field absent. The field may point to `text`, or
 * into the importer's scratch arena. */
void parse_column(Importer *importer, FlatRow *row, const FlatColumn *column, const char *text);
/* Returns a number that is not negative, or NAN for empty text. `name` is used in the message. */
double parse_column_number(Importer *importer, const char *name, const char *text);
