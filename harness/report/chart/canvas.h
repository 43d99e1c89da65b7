/* The page that a chart is laid out on, and the room that text takes there. Lengths are in points. */
#pragma once

#include "base/text.h"

typedef enum { MEDIUM_GRAPHIC, MEDIUM_LATEX, MEDIUM_TERMINAL } Medium;

typedef struct {
    Medium medium;
    double width_pt;
    double height_pt;    /* set by the layout */
    double notes_top_pt; /* likewise */
} Canvas;

typedef enum { FONT_PLAIN, FONT_SMALL, FONT_BOLD } Font;

/* 3.3 and 6.9 inches: within the ACM and IEEE styles. */
static constexpr int ONE_COLUMN_PT = 238;
static constexpr int TWO_COLUMNS_PT = 496;

/* A terminal's character counts as CHARACTER_PT by LINE_PT. */
static constexpr int FONT_PT = 8;
static constexpr int SMALL_FONT_PT = 7;
static constexpr int LINE_PT = 10;
static constexpr int CHARACTER_PT = 5;

/* An estimate from Arial's widths, on the generous side. 0 for nullptr. */
double canvas_text_pt(const Canvas *canvas, const char *text, Font font);
/* `text`, with its middle cut out where it is wider than `room_pt`. */
const char *canvas_shorten(const Canvas *canvas, Arena *arena, const char *text, Font font, double room_pt);
/* Adds `text` to `lines` in the small font, broken to the canvas's width. */
void canvas_wrap(const Canvas *canvas, Arena *arena, const char *text, Strings *lines);
/* `length_pt`, rounded up to whole lines or characters in a terminal. */
double canvas_snap(const Canvas *canvas, double length_pt, double unit_pt);
/* From one line of notes to the next. */
double canvas_note_pt(const Canvas *canvas);
