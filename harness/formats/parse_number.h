/* Parses numbers as people and spreadsheets write them: 1234.5, 1,234.5, 1.234,5, 1 234.5 or 1.2345E+03. */
#pragma once

#include "formats/input_locale.h"

[[nodiscard]] ParseOutcome parse_number(InputLocale locale, const char *text, double *number);
/* Returns NAN unless all of `text` is a finite number with this decimal mark. */
double parse_number_with_mark(const char *text, char decimal_mark);
/* Sets the locale's decimal mark, if that is unknown and `text` has only one reading, as 0,5 has. */
void parse_number_infer_mark(InputLocale *locale, const char *text);
