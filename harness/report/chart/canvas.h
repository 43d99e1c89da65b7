/* The page on which a chart is laid out, and the room that text takes on it. Lengths are in points. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* MEDIUM_GRAPHIC is PDF, SVG and PNG. */
typedef enum : uint8_t { MEDIUM_GRAPHIC, MEDIUM_LATEX, MEDIUM_TERMINAL } Medium;

typedef struct {
    Medium medium;
    double width_pt;
    double height_pt;    /* set by the layout */
    double notes_top_pt; /* set by the layout */
} Canvas;

typedef enum : uint8_t { FONT_PLAIN, FONT_SMALL, FONT_BOLD } Font;

/* These are 3.3 and 6.9 inches, which fit both the ACM and the IEEE styles. */
static constexpr int ONE_COLUMN_PT = 238;
static constexpr int TWO_COLUMNS_PT = 496;

static constexpr int FONT_PT = 8;
static constexpr int SMALL_FONT_PT = 7;
/* One character of a terminal counts as LINE_PT high and CHARACTER_PT wide. */
static constexpr int LINE_PT = 10;
static constexpr int CHARACTER_PT = 5;

bool canvas_is_terminal(const Canvas *canvas);
/* Returns a generous estimate of the text's width, from Arial's widths. Returns 0 for nullptr. */
double canvas_text_pt(const Canvas *canvas, const char *text, Font font);
/* Returns `text`, with an ellipsis in place of its middle if it is wider than `room_pt`. */
const char *canvas_shorten(const Canvas *canvas, Arena *arena, const char *text, Font font, double room_pt);
/* Breaks `text` into lines that fit the canvas in the small font, and appends them to `lines`. */
void canvas_wrap(const Canvas *canvas, Arena *arena, const char *text, Strings *lines);
/* In a terminal, rounds `length_pt` up to a multiple of `unit_pt`. On other media it returns it unchanged. */
double canvas_snap(const Canvas *canvas, double length_pt, double unit_pt);
/* Returns the distance from one line of notes to the next. */
double canvas_note_line_pt(const Canvas *canvas);
