#include "report/text/escape.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"

char *escape_line(Arena *arena, const char *text) {
    return utf8_make_printable(arena_text(arena, text), false);
}

/* gnuplot runs backticks and expands @ before it parses a string, but decodes octal escapes afterwards, so
 * those two characters are written in octal. Version 6 also decodes \U+0041 while it draws, however that was
 * quoted, so a zero-width space goes after the backslash. */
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
    const char *escaped;
} CharacterEscape;

/* `escapes` ends with {}. */
static void add_escaped(Text *out, char character, const CharacterEscape *escapes) {
    while (escapes->character && escapes->character != character)
        escapes++;
    if (escapes->character)
        text_add(out, "%s", escapes->escaped);
    else
        text_append(out, &character, 1);
}

static bool needs_unicode_tex(const char *at) {
    unsigned code = utf8_next(&at);
    return code >= 0x180 && code != 0x2013 && code != 0x2020 && code != 0x2026; /* dash, dagger, ellipsis */
}

/* Adds the run of non-Latin characters at `start`, and returns its end. XeLaTeX and LuaLaTeX accept such
 * characters, but pdfLaTeX stops at them unless the CJK package is loaded, so there their code points are
 * shown. */
static const char *add_unicode_run(Text *out, const char *start) {
    Text codes = {};
    const char *end = start;
    while (needs_unicode_tex(end))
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
    static const CharacterEscape escapes[] = {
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
        size_t exponent_length = escape_exponent_length(at);
        if (exponent_length) {
            text_add(&out, "=2\\textsuperscript{%.*s}", (int)exponent_length, at + 3);
            at += 3 + exponent_length;
        } else if (isalpha((unsigned char)at[0]) &&
                   text_starts_with(at + 1, "'s")) { /* an apostrophe, not a quotation mark */
            text_append(&out, at, 2);
            at += 2;
        } else if (needs_unicode_tex(at)) {
            at = add_unicode_run(&out, at);
        } else {
            add_escaped(&out, *at, escapes);
            text_add(&out, "%s", text_starts_with(at++, "--") ? "{}" : "");
        }
    }
    return text_finish(&out, arena);
}

char *escape_html(Arena *arena, const char *text) {
    static const CharacterEscape escapes[] = {{'&', "&amp;"},  {'<', "&lt;"},   {'>', "&gt;"},
                                              {'"', "&quot;"}, {'\'', "&#39;"}, {}};
    Text out = {};
    for (const char *at = utf8_make_printable(arena_text(arena, text), true); *at; at++)
        add_escaped(&out, *at, escapes);
    return text_finish(&out, arena);
}

char *escape_markdown(Arena *arena, const char *text) {
    Text out = {};
    for (const char *at = escape_line(arena, text); *at; at++)
        text_add(&out, "%s%c", strchr("\\`*_[]<>|&$~", *at) ? "\\" : "", *at);
    return text_finish(&out, arena);
}
