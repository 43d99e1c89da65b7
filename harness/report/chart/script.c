#include "report/chart/script.h"

#include <math.h>
#include <string.h>

#include "report/chart/layout.h"
#include "report/chart/script_layers.h"
#include "report/chart/ticks.h"
#include "report/text/escape.h"

/* Returns `text` as gnuplot's enhanced text, with the exponent of a size such as n=2^20 raised. Returns
 * nullptr if it has no such size, or has a character that enhanced text would misread. */
static const char *with_superscripts(Arena *arena, const char *text) {
    Text out = {};
    bool has_exponent = false, is_safe = true;
    while (*text) {
        size_t digits = escape_exponent_length(text);
        has_exponent |= digits > 0;
        is_safe &= !strchr("^@&~{}\\<>", *text);
        if (digits)
            text_add(&out, "=2^{%.*s}", (int)digits, text + strlen("=2^"));
        else
            text_add(&out, "%s%c", *text == '_' ? "\\" : "", *text);
        text += digits ? strlen("=2^") + digits : 1;
    }
    const char *enhanced = text_finish(&out, arena);
    return has_exponent && is_safe ? enhanced : nullptr;
}

/* These two convert to gnuplot's screen coordinates, which run from 0 to 1. In a terminal they count whole
 * characters, from the middle of the first to the middle of the last. */
static double screen_x(const Script *script, double left_pt) {
    return canvas_is_terminal(script->canvas)
               ? (floor(left_pt / CHARACTER_PT) + 0.01) / (script->canvas->width_pt / CHARACTER_PT - 1)
               : left_pt / script->canvas->width_pt;
}

static double screen_y(const Script *script, double top_pt) {
    double lines = script->canvas->height_pt / LINE_PT - 1;
    return canvas_is_terminal(script->canvas) ? (lines - floor(top_pt / LINE_PT) + 0.01) / lines
                                              : 1 - top_pt / script->canvas->height_pt;
}

static const char *screen_position(const Script *script, double left_pt, double top_pt) {
    return arena_format(script->chart->arena, "screen %.4f, %.5f", screen_x(script, left_pt),
                        screen_y(script, top_pt));
}

static void add_label(Script *script, const char *text, Font font, double left_pt, double middle_pt,
                      const char *placement) {
    if (!text || !*text)
        return;
    const char *enhanced =
        script->canvas->medium == MEDIUM_GRAPHIC ? with_superscripts(script->chart->arena, text) : nullptr;
    text_add(&script->commands, "    set label %s at %s %s%s front%s\n",
             script_quote(script, enhanced ? enhanced : text, font),
             screen_position(script, left_pt, middle_pt), placement, script_font(script, font),
             enhanced ? "" : " noenhanced");
}

static void add_legend_entry(Script *script, const LegendEntry *entry) {
    double left_pt = entry->left_pt, middle_pt = entry->middle_pt, right_pt = left_pt + LEGEND_SAMPLE_PT - 3;
    if (entry->kind == LEGEND_CURVE && !canvas_is_terminal(script->canvas))
        text_add(&script->commands, "    set arrow from %s to %s nohead %s\n",
                 screen_position(script, left_pt - 2, middle_pt),
                 screen_position(script, right_pt + 1, middle_pt), script_stroke(script, entry->style));
    if (entry->kind == LEGEND_SWATCH)
        text_add(&script->commands,
                 "    set object rectangle from %s to %s fc rgb 0x%06X fs solid noborder noclip\n",
                 screen_position(script, left_pt + 2, middle_pt + 3.5),
                 screen_position(script, right_pt, middle_pt - 3.5), entry->style.colour);
    else if (canvas_is_terminal(script->canvas))
        add_label(script, arena_bytes(script->chart->arena, script_mark(script, entry->style) + 4, 1),
                  FONT_PLAIN, left_pt + CHARACTER_PT, middle_pt, "left");
    else
        text_add(&script->commands, "    set label \"\" at %s point %s\n",
                 screen_position(script, (left_pt + right_pt - 1) / 2, middle_pt),
                 script_mark(script, entry->style));
    add_label(script, entry->name, FONT_PLAIN, left_pt + LEGEND_SAMPLE_PT, middle_pt, "left");
}

/* A list's ticks are not set here but drawn as labels, because gnuplot cuts a tick's text off at 49 bytes. */
static void add_axis(Script *script, const char *name, const ChartAxis *axis, const char *offset) {
    Text *out = &script->commands;
    text_add(out, "    set %srange [%.12g:%.12g]\n", name, axis->low, axis->high);
    if (chart_is_logarithmic(axis))
        text_add(out, "    set logscale %s\n", name);
    if (!axis->tick_count || axis->scale == SCALE_LIST)
        return;
    text_add(out, "    set %stics nomirror out scale %s tc rgb 0x%06X offset %s (", name,
             canvas_is_terminal(script->canvas) ? "0" : "0.5", COLOUR_TEXT,
             canvas_is_terminal(script->canvas) ? "0, 0" : offset);
    for (const Tick *tick = axis->ticks; tick && tick < axis->ticks + axis->tick_count; tick++)
        text_add(out, "%s%s %.12g", tick > axis->ticks ? ", " : "",
                 script_quote(script, tick->label, FONT_PLAIN), tick->at);
    text_add(out, ")\n");
}

static void add_list_labels(Script *script, const Panel *panel) {
    double gap_pt = canvas_is_terminal(script->canvas) ? CHARACTER_PT : LABEL_GAP_PT;
    for (size_t i = 0; i < panel->x.tick_count && panel->x.scale == SCALE_LIST; i++)
        add_label(script, panel->x.ticks[i].label, FONT_PLAIN,
                  panel->left_pt + panel->width_pt * ticks_fraction(&panel->x, panel->x.ticks[i].at),
                  panel->top_pt + panel->height_pt + canvas_snap(script->canvas, 0.7 * LINE_PT, LINE_PT),
                  "center");
    Text rows = {};
    for (size_t i = 0; i < panel->y.tick_count && panel->y.scale == SCALE_LIST; i++) {
        const Tick *tick = &panel->y.ticks[i];
        double middle_pt =
            panel->top_pt + 0.01 + panel->height_pt * (1 - ticks_fraction(&panel->y, tick->at));
        if (tick->is_heading) {
            add_label(script, tick->label, FONT_BOLD, 2, middle_pt + 0.5, "left");
            continue;
        }
        add_label(script, tick->label, panel->row_pt < FONT_PT ? FONT_SMALL : FONT_PLAIN,
                  panel->left_pt - gap_pt, middle_pt, "right");
        add_label(script, tick->right_label, FONT_SMALL, panel->left_pt + panel->width_pt + gap_pt, middle_pt,
                  "left");
        text_add(&rows, "%s%zu", rows.length ? ", " : "", i);
    }
    if (panel->has_row_lines && !canvas_is_terminal(script->canvas))
        text_add(&script->commands, "    set ytics nomirror scale 0 format '' (%s)\n", text_string(&rows));
    text_free(&rows);
}

static void add_titles(Script *script, const Panel *panel) {
    double centre_pt = panel->left_pt + panel->width_pt / 2, above_pt = panel->top_pt - 0.7 * LINE_PT;
    add_label(script, panel->title, FONT_BOLD, centre_pt, above_pt - (panel->subtitle ? LINE_PT - 0.5 : 0),
              "center");
    add_label(script, panel->subtitle, FONT_SMALL, centre_pt, above_pt, "center");
    add_label(script, panel->x.title, FONT_PLAIN, centre_pt,
              panel->top_pt + panel->height_pt + canvas_snap(script->canvas, 1.9 * LINE_PT, LINE_PT),
              "center");
    if (!canvas_is_terminal(script->canvas))
        add_label(script, panel->y.title, FONT_PLAIN,
                  panel->left_pt - layout_widest_label_pt(&panel->y, script->canvas) - LABEL_GAP_PT - LINE_PT,
                  panel->top_pt + panel->height_pt / 2, "center rotate by 90");
}

static void add_point_labels(Script *script, const Panel *panel, const Layer *layer) {
    for (size_t i = 0; i < layer->count && layer->kind == LAYER_POINT_LABELS; i++)
        add_label(script, layer->points[i].text, FONT_SMALL,
                  panel->left_pt + panel->width_pt * ticks_fraction(&panel->x, layer->points[i].x),
                  panel->top_pt + panel->height_pt * (1 - ticks_fraction(&panel->y, layer->points[i].y)),
                  "center");
}

static void add_panel(Script *script, const Panel *panel) {
    Text *out = &script->commands;
    bool has_rows = panel->y.scale == SCALE_LIST, has_cells = has_rows && panel->x.scale == SCALE_LIST;
    text_add(out, "    set lmargin at screen %.4f; set rmargin at screen %.4f\n",
             screen_x(script, panel->left_pt), screen_x(script, panel->left_pt + panel->width_pt));
    text_add(out, "    set tmargin at screen %.5f; set bmargin at screen %.5f\n",
             screen_y(script, panel->top_pt), screen_y(script, panel->top_pt + panel->height_pt));
    text_add(out, "    set border %d back lw 0.6 lc rgb 0x%06X\n",
             has_cells  ? 0
             : has_rows ? 1
                        : 3,
             COLOUR_GREY);
    add_axis(script, "x", &panel->x, "0, 0.35");
    add_axis(script, "y", &panel->y, "0.4, 0");
    add_list_labels(script, panel);
    if (!has_cells && !canvas_is_terminal(script->canvas))
        text_add(out, "    set grid %s %s back lt 1 lw 0.5 lc rgb 0xE2E2E2\n",
                 panel->x.scale == SCALE_LIST ? "noxtics" : "xtics",
                 has_rows && !panel->has_row_lines ? "noytics" : "ytics");
    add_titles(script, panel);
    for (size_t i = 0; i < panel->layer_count; i++)
        add_point_labels(script, panel, panel->layers[i]);
    script_layers_write(script, panel);
    text_add(out, "    unset label; unset arrow; unset object; unset logscale; unset grid; unset tics\n");
}

/* Adds a comment that names each run and device that the chart shows. */
static void add_sources(const Script *script, Text *out) {
    Arena *arena = script->chart->arena;
    text_add(out, "# Drawn by clsweep " CLSWEEP_VERSION " from:\n");
    for (size_t i = 0; i < script->chart->device_runs.count; i++) {
        const SelectedResult *selected = script->chart->device_runs.items[i];
        const RunRecord *run = selected->result.run;
        const char *line = arena_format(
            arena, "%srun %lld (%s), %s%s%s%s%s: %s, %s%s%s.",
            selected->column->is_reference ? "reference " : "", (long long)run->id, run->uuid,
            run->started_at, *run->label ? ", label " : "", run->label, *run->host ? ", on " : "", run->host,
            selected->result.device->name, run_origin_names[run->origin], run->source ? " from " : "",
            run->source ? run->source : "");
        text_add(out, "#   %s\n", escape_line(arena, line));
    }
}

/* Each gnuplot terminal measures fonts, lines and marks in its own way, and these factors make them agree.
 * `dot` and `tip` are the sizes of round and of pointed marks. */
static void add_terminal_setup(Script *script) {
    Text *out = &script->commands;
    double width_pt = script->canvas->width_pt, height_pt = script->canvas->height_pt;
    double pixels_per_pt = fmin(2.5, 30000 / height_pt); /* cairo draws 32767 pixels at most */
    if (canvas_is_terminal(script->canvas)) {
        text_add(out, "    set terminal dumb noenhanced nofeed size %.0f, %.0f\n", width_pt / CHARACTER_PT,
                 height_pt / LINE_PT);
        return;
    }
    if (script->canvas->medium == MEDIUM_LATEX) {
        text_add(out,
                 "    set terminal cairolatex pdf colortext size %.4fin, %.4fin font ',%d' fontscale 0.7 "
                 "linewidth 4 header \\\n        "
                 "'\\sffamily\\fontsize{%d}{9}\\selectfont\\def\\clsweepsmall{\\fontsize{%d}{8}\\selectfont}%"
                 "%'\n    dot = 0.58; tip = 0.72\n",
                 width_pt / 72, height_pt / 72, FONT_PT, FONT_PT, SMALL_FONT_PT);
    } else {
        text_add(
            out,
            "    if (format eq 'pdf') { set terminal pdfcairo enhanced size %.4fin, %.4fin font plain "
            "fontscale 0.75 linewidth 2; dot = 0.58; tip = 0.72 }\n    if (format eq 'svg') { set terminal "
            "svg enhanced size %.0f, %.0f font plain fontscale 1.5 linewidth 1.5 dashlength 0.45 background "
            "'white'; dot = 1.05; tip = 0.95 }\n    if (format eq 'png') { set terminal pngcairo enhanced "
            "size %.0f, %.0f font plain fontscale %.4g linewidth %.4g; dot = %.4g; tip = %.4g }\n",
            width_pt / 72, height_pt / 72, 1.5 * width_pt, 1.5 * height_pt, pixels_per_pt * width_pt,
            pixels_per_pt * height_pt, 0.75 * pixels_per_pt, pixels_per_pt, 0.62 * pixels_per_pt,
            0.75 * pixels_per_pt);
    }
    text_add(out, "    set output stem . '.' . format\n");
}

/* `reset` does not undo everything that a user's ~/.gnuplot may have set. The stem may need "./" in front,
 * because gnuplot takes a file name that begins with | or < for a command, with $ for a data block, and with
 * ~ for a path in the home folder. */
static void add_preamble(Script *script, const char *name) {
    Text *out = &script->commands;
    text_add(out, "\nreset\nunset datafile; unset decimalsign; unset for [i = 1:16] linetype i\n");
    text_add(out, "set encoding utf8\nset clip two\nunset key\nunset tics\n");
    text_add(out, "stem = strlen(ARG0) > 3 ? ARG0[1:strlen(ARG0) - 3] : %s\n",
             escape_gnuplot(script->chart->arena, name));
    text_add(out, "if (strstrt('|<$~', stem[1:1])) { stem = './' . stem }\ndata = stem . '.dat'\n");
    text_add(out, "plain = 'Arial,%d'; small = 'Arial,%d'; bold = 'Arial Bold,%d'\n", FONT_PT, SMALL_FONT_PT,
             FONT_PT);
}

void script_write(Script *script, const char *name, const char *formats) {
    const Chart *chart = script->chart;
    Text *out = &script->commands;
    text_add(out, SCRIPT_SIGNATURE
             ". Run gnuplot 5.4 or later on this file to redraw it from the .dat beside it.\n");
    text_add(&script->data,
             SCRIPT_SIGNATURE " data. Intervals are 95%% intervals of the median; NaN is missing.\n");
    add_sources(script, out);
    add_sources(script, &script->data);
    add_preamble(script, name);
    text_add(out, SCRIPT_LOOP "%s'] {\n", formats);
    add_terminal_setup(script);
    text_add(out, "    set multiplot\n");
    for (size_t i = 0; i < chart->legend_count; i++)
        add_legend_entry(script, &chart->legend[i]);
    for (size_t i = 0; i < chart->notes.count; i++)
        add_label(script, chart->notes.items[i], FONT_SMALL, 2,
                  script->canvas->notes_top_pt + ((double)i + 0.5) * canvas_note_line_pt(script->canvas),
                  "left tc rgb 0x555555");
    for (size_t i = 0; i < chart->panel_count; i++) {
        text_add(out, "\n");
        add_panel(script, chart->panels[i]);
    }
    text_add(out, "    unset multiplot\n    unset output\n}\n");
}
