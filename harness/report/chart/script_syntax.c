#include "report/chart/script_syntax.h"

#include "report/text/escape.h"

const char *script_quote(const Script *script, const char *text, Font font) {
    Arena *arena = script->chart->arena;
    if (script->canvas->medium == MEDIUM_LATEX) {
        static const char *const fonts[] = {
            [FONT_PLAIN] = "", [FONT_SMALL] = "\\clsweepsmall ", [FONT_BOLD] = "\\bfseries "};
        text = arena_format(arena, "%s%s", fonts[font], escape_latex(arena, text));
        if (*text == '{') /* cairolatex would take a leading brace for the argument of a centred box */
            text = arena_format(arena, "\\relax%s", text);
    }
    return escape_gnuplot(arena, text);
}

const char *script_font(const Script *script, Font font) {
    return script->canvas->medium != MEDIUM_GRAPHIC || font == FONT_PLAIN ? ""
           : font == FONT_BOLD                                            ? " font bold"
                                                                          : " font small";
}

const char *script_mark(const Script *script, DrawStyle style) {
    static const int filled[] = {7, 5, 9, 13, 11, 15};
    /* These sizes make the shapes look equally heavy. The script defines `dot` and `tip`. */
    static const char *const sizes[] = {"dot", "0.9*dot", "tip", "tip", "tip", "1.1*dot"};
    static const char letters[] = "o#*x+%&=vcsz";
    size_t shape = style.shape % COUNT_OF(filled);
    if (canvas_is_terminal(script->canvas))
        return arena_format(script->chart->arena, "pt '%c'", letters[style.shape % (sizeof letters - 1)]);
    return arena_format(script->chart->arena, "pt %d ps %s lc rgb 0x%06X", filled[shape] - style.is_hollow,
                        sizes[shape], style.colour);
}

const char *script_stroke(const Script *script, DrawStyle style) {
    static const char *const dashes[] = {"solid", "(9,7)", "(2,6)", "(14,6,2,6)", "(20,8)"};
    return arena_format(script->chart->arena, "dt %s lc rgb 0x%06X", dashes[style.dash % COUNT_OF(dashes)],
                        style.colour);
}
