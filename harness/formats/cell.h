/* One cell of a table: its text into a field of a Row, and users' text kept inert in a spreadsheet. */
#pragma once

#include "formats/importer.h"

/* Empty text leaves the field absent; text that does not suit the column is refused. */
void cell_read(Importer *importer, Row *row, const Column *column, const char *text);
/* A number that is not negative, in the file's notation; NAN for empty text. `name` is for the message. */
double cell_number(Importer *importer, const char *name, const char *text);

/* Whether a spreadsheet could take `text` for a formula, or R for a missing value. Export puts an apostrophe
 * before such text, and import takes it off. Text that has apostrophes there already counts too, so that
 * nothing is lost. */
bool cell_needs_guard(const char *text);
