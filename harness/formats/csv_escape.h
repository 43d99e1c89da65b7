/* Writes text as a CSV cell that spreadsheets and R read back unchanged. */
#pragma once

#include "base/text.h"

/* Whether a spreadsheet could take `text` for a formula, or R for a missing value. Export puts an apostrophe
 * before such text, and import removes it. Leading apostrophes are ignored by this test, so that text which
 * already starts with one survives the round trip. */
bool csv_escape_needs_apostrophe(const char *text);

/* Appends one cell, in quotes if it needs them, and with an apostrophe before the text if `adds_apostrophe`.
 */
void csv_escape_append(Text *line, const char *text, bool adds_apostrophe);
