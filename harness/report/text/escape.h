/* Escapes text for each output format, so that a name given by a user is never read as markup or code. */
#pragma once

#include "base/text.h"

/* Replaces control characters, including line breaks, with blanks. The functions below do this too, except
 * that escape_html keeps line breaks. */
char *escape_line(Arena *arena, const char *text);
/* Returns a string in double quotes, for a gnuplot script or data file. */
char *escape_gnuplot(Arena *arena, const char *text);
/* Escapes for LaTeX's text mode. A character beyond the Latin ranges appears as its code point where the TeX
 * engine cannot typeset it. */
char *escape_latex(Arena *arena, const char *text);
/* Escapes for an HTML or XML element's content, or for a quoted attribute. */
char *escape_html(Arena *arena, const char *text);
char *escape_markdown(Arena *arena, const char *text);

/* If `text` starts with "=2^", as the value of a size such as n=2^20 does, returns the number of digits that
 * follow. Otherwise returns 0. */
size_t escape_exponent_length(const char *text);
