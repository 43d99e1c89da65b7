#include "report/chart/canvas.h"

#include <math.h>
#include <string.h>

#include "base/utf8.h"

bool canvas_is_terminal(const Canvas *canvas) {
    return canvas->medium == MEDIUM_TERMINAL;
}

static double character_pt(const Canvas *canvas, unsigned code, Font font) {
    constexpr unsigned FIRST_WIDE = 0x2E80; /* the CJK ranges start here */
    if (canvas_is_terminal(canvas))
        return code >= FIRST_WIDE ? 2 * CHARACTER_PT : CHARACTER_PT;
    double ems = code >= FIRST_WIDE || code == 0x2026         ? 1
                 : code >= 0x80                               ? 0.6
                 : strchr("iljtfrI.,:;'|!()[]/ -", (int)code) ? 0.31
                 : strchr("mwMW%@", (int)code)                ? 0.9
                 : code >= 'A' && code <= 'Z'                 ? 0.71
                                                              : 0.56;
    double scale = canvas->medium == MEDIUM_LATEX ? 1.06 : 1.02;
    return scale * ems * (font == FONT_SMALL ? SMALL_FONT_PT : font == FONT_BOLD ? 1.09 * FONT_PT : FONT_PT);
}

double canvas_text_pt(const Canvas *canvas, const char *text, Font font) {
    double width_pt = 0;
    while (text && *text)
        width_pt += character_pt(canvas, utf8_next(&text), font);
    return width_pt;
}

/* Returns the end of the longest prefix of `text` that fits. The prefix has at least one character. */
static const char *find_end_of_fit(const Canvas *canvas, const char *text, Font font, double room_pt) {
    const char *end = text;
    for (const char *next = text; *next; end = next) {
        room_pt -= character_pt(canvas, utf8_next(&next), font);
        if (room_pt < 0 && end > text)
            break;
    }
    return end;
}

const char *canvas_shorten(const Canvas *canvas, Arena *arena, const char *text, Font font, double room_pt) {
    double width_pt = canvas_text_pt(canvas, text, font);
    if (width_pt <= room_pt + 0.01 || !text)
        return text;
    double half_pt = (room_pt - canvas_text_pt(canvas, "…", font)) / 2;
    const char *head_end = find_end_of_fit(canvas, text, font, half_pt),
               *tail = find_end_of_fit(canvas, text, font, width_pt - half_pt);
    if (*tail)
        utf8_next(&tail);
    return arena_format(arena, "%.*s…%s", (int)(head_end - text), text, tail);
}

void canvas_wrap(const Canvas *canvas, Arena *arena, const char *text, Strings *lines) {
    while (*text) {
        const char *end = find_end_of_fit(canvas, text, FONT_SMALL, canvas->width_pt - 2 * CHARACTER_PT),
                   *blank = end;
        while (*blank && blank > text && *blank != ' ')
            blank--;
        end = blank > text ? blank : end;
        *ARENA_PUSH(arena, lines->items, lines->count) = arena_bytes(arena, text, (size_t)(end - text));
        text = end + strspn(end, " ");
    }
}

double canvas_snap(const Canvas *canvas, double length_pt, double unit_pt) {
    return canvas_is_terminal(canvas) ? ceil(length_pt / unit_pt - 1e-6) * unit_pt : length_pt;
}

double canvas_note_line_pt(const Canvas *canvas) {
    return canvas_snap(canvas, SMALL_FONT_PT + 1.5, LINE_PT);
}
