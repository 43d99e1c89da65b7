/* UTF-8 text, decoded by utf8proc. */
#pragma once

#include <stddef.h>

/* The code point at `*text`, which then points past it. A byte that is not UTF-8 gives '?'. */
unsigned utf8_next(const char **text);
/* How many of the first bytes are well-formed UTF-8 without a NUL. */
size_t utf8_span(const char *bytes, size_t size_bytes);
/* How many columns of a terminal the text takes. */
int utf8_width(const char *text);

/* These two change the text in place, and return it. */
/* Control characters become blanks, so that users' text cannot steer a terminal; line breaks stay where
 * `keep_lines`. Bytes that are not UTF-8, which would spoil a whole SVG or XML file, become `?`. */
char *utf8_make_printable(char *text, bool keep_lines);
/* No-break spaces, as in text pasted from a web page, become ordinary ones. */
char *utf8_plain_spaces(char *text);
