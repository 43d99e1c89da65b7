/* The little that the readers and writers need to know of UTF-8. */
#pragma once

#include <stddef.h>

/* How many of the first bytes are well-formed UTF-8 without a NUL. */
size_t utf8_span(const char *bytes, size_t size_bytes);

/* Makes the no-break spaces of text pasted from a web page ordinary ones, in place. Returns `text`. */
char *utf8_plain_spaces(char *text);
