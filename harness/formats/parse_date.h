/* Parses dates as people and spreadsheets write them, into timestamps of the form of host_timestamp(). */
#pragma once

#include "base/memory.h"
#include "formats/input_locale.h"

/* Sets `timestamp` if the outcome is PARSE_OK. A time without a zone is taken to be UTC. */
[[nodiscard]] ParseOutcome parse_date(InputLocale locale, Arena *arena, const char *text,
                                      const char **timestamp);
/* Returns the timestamp for a number of seconds since 1970. */
char *parse_date_format_seconds(Arena *arena, double seconds);

/* Sets the locale's date order, if that is unknown and `text` has only one reading, as 25/12/2026 has. */
void parse_date_infer_order(InputLocale *locale, const char *text);
/* Whether the date starts with its year, in which case the date order does not matter. */
bool parse_date_has_year_first(const char *text);
