#include "report/text/escape.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"

char *escape_line(Arena *arena, const char *text) {
    return utf8_make_printable(arena_text(arena, text), false);
}

/* gnuplot runs backticks and expands @ before it reads a string, but decodes octal after. Version 6 decodes
 * \U+0041 as it draws, however that was quoted, so a space of no width goes after the backslash. */
char *escape_gnuplot(Arena *arena, const char *text) {
    Text out = {};
    text_add(&out, "\"");
    for (const char *at = escape_line(arena, text); *at; at++) {
        if (*at == '\\' || *at == '"')
            text_add(&out, "\\%c%s", *at, text_starts_with(at, "\\U+") ? "\u200B" : "");
        else if (*at == '`' || *at == '@')
            text_add(&out, "\\%o", (unsigned)*at);
        else
            text_append(&out, at, 1);
    }
    text_add(&out, "\"");
    return text_finish(&out, arena);
}

typedef struct {
    char character;
    const char *spelling;
} Spelling;

static void add_spelled(Text *out, char character, const Spelling *spellings) {
    while (spellings->character && spellings->character != character)
        spellings++;
    if (spellings->character)
        text_add(out, "%s", spellings->spelling);
    else
        text_append(out, &character, 1);
}

static bool is_foreign_to_tex(const char *at) {
    unsigned code = utf8_next(&at);
    return code >= 0x180 && code != 0x2013 && code != 0x2020 && code != 0x2026; /* dash, dagger, ellipsis */
}

/* pdfLaTeX stops at such characters unless the CJK package is loaded; XeLaTeX and LuaLaTeX take them. */
static const char *add_foreign(Text *out, const char *start) {
    Text codes = {};
    const char *end = start;
    while (is_foreign_to_tex(end))
        text_add(&codes, "[U+%04X]", utf8_next(&end));
    text_add(out, "{\\ifnum0\\ifdefined\\Umathchar1\\fi\\ifdefined\\CJKfamily1\\fi>0 %.*s\\else%s\\fi}",
             (int)(end - start), start, text_string(&codes));
    text_free(&codes);
    return end;
}

size_t escape_exponent_length(const char *text) {
    return text_starts_with(text, "=2^") ? strspn(text + 3, "0123456789") : 0;
}

char *escape_latex(Arena *arena, const char *text) {
    static const Spelling spellings[] = {
        {'\\', "\\textbackslash{}"},
        {'{', "\\{"},
        {'}', "\\}"},
        {'$', "\\$"},
        {'&', "\\&"},
        {'#', "\\#"},
        {'%', "\\%"},
        {'_', "\\_"},
        {'^', "\\textasciicircum{}"},
        {'~', "\\textasciitilde{}"},
        {'<', "\\textless{}"},
        {'>', "\\textgreater{}"},
        {'|', "\\textbar{}"},
        {'`', "\\textasciigrave{}"},
        {'"', "\\texttt{\\char34}"},
        {'\'', "\\textquotesingle{}"},
        {'[', "{[}"},
        {']', "{]}"},
        {'*', "{*}"},
        {},
    };
    Text out = {};
    for (const char *at = escape_line(arena, text); *at;) {
        size_t exponent = escape_exponent_length(at);
        if (exponent) {
            text_add(&out, "=2\\textsuperscript{%.*s}", (int)exponent, at + 3);
            at += 3 + exponent;
        } else if (isalpha((unsigned char)at[0]) &&
                   text_starts_with(at + 1, "'s")) { /* an apostrophe, no quote */
            text_append(&out, at, 2);
            at += 2;
        } else if (is_foreign_to_tex(at)) {
            at = add_foreign(&out, at);
        } else {
            add_spelled(&out, *at, spellings);
            text_add(&out, "%s", text_starts_with(at++, "--") ? "{}" : "");
        }
    }
    return text_finish(&out, arena);
}

char *escape_html(Arena *arena, const char *text) {
    static const Spelling spellings[] = {{'&', "&amp;"},  {'<', "&lt;"},   {'>', "&gt;"},
                                         {'"', "&quot;"}, {'\'', "&#39;"}, {}};
    Text out = {};
    for (const char *at = utf8_make_printable(arena_text(arena, text), true); *at; at++)
        add_spelled(&out, *at, spellings);
    return text_finish(&out, arena);
}

char *escape_markdown(Arena *arena, const char *text) {
    Text out = {};
    for (const char *at = escape_line(arena, text); *at; at++)
        text_add(&out, "%s%c", strchr("\\`*_[]<>|&$~", *at) ? "\\" : "", *at);
    return text_finish(&out, arena);
}
