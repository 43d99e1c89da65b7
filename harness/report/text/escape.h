/* Users' text as each kind of output must spell it, so that it stays text. */
#pragma once

#include "base/text.h"

/* Control characters, line breaks among them, become blanks. All the others but escape_html do this too. */
char *escape_line(Arena *arena, const char *text);
/* With its double quotes, for a script or a data file. */
char *escape_gnuplot(Arena *arena, const char *text);
/* For text mode. Characters past the Latin ones appear as their code points where TeX cannot set them. */
char *escape_latex(Arena *arena, const char *text);
/* For an element's content or a quoted attribute. */
char *escape_html(Arena *arena, const char *text);
char *escape_markdown(Arena *arena, const char *text);

/* Where `text` begins as the end of a size such as n=2^20 does, with "=2^": how many digits follow. Else 0.
 */
size_t escape_exponent_length(const char *text);
