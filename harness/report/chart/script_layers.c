#include "report/chart/script_layers.h"

#include <math.h>
#include <string.h>

#include "report/chart/ticks.h"
#include "report/text/escape.h"

/* How a kind of layer is drawn. `columns` names the columns of its data block, and `plots` are up to three
 * `using` clauses for that block. In them, MARK, STROKE, COLOUR, FILL and FONT are replaced by the layer's
 * style. A terminal draws only `in_terminal`, which may be nullptr. */
typedef struct {
    const char *columns;
    const char *plots[3];
    const char *in_terminal;
} LayerTemplate;

/* Intervals are drawn as vectors, because gnuplot's errorbars blank out whatever lies around their point. */
#define X_WHISKERS "3:2:($4-$3):(0) with vectors nohead lw 0.8 "
#define Y_WHISKERS "1:3:(0):($4-$3) with vectors nohead lw 0.6 lc COLOUR"
#define POINTS "1:2 with points MARK"
#define TEXTS(placement)                                                                      \
    "x y colour text", {"1:2:4:3 with labels " placement " noenhanced tc rgb variable FONT"}, \
        "1:2:4 with labels " placement

static const LayerTemplate templates[] = {
    [LAYER_BARS] = {"value row low high",
                    {"1:2:(0):1:($2-0.36):($2+0.36) with boxxyerror fs FILL lw 0.8 lc COLOUR",
                     X_WHISKERS "lc 'black'"},
                    "(0):2:1:(0) with vectors nohead lt 1"},
    [LAYER_DOTS] = {"value row low high", {X_WHISKERS "lc COLOUR", POINTS}, POINTS},
    [LAYER_MARKS] = {"x y low high", {Y_WHISKERS, POINTS}, POINTS},
    [LAYER_CURVE] = {"x y low high",
                     {"1:2 with lines STROKE", Y_WHISKERS, POINTS},
                     "1:2 with linespoints lt 0 MARK"},
    [LAYER_TREND] = {"x y low high",
                     {"1:3:4 with filledcurves fs transparent solid 0.25 noborder lc COLOUR",
                      "1:2 with lines lw 0.7 STROKE"},
                     POINTS},
    [LAYER_LINE] = {"x y", {"1:2 with lines lw 1.2 STROKE"}, "1:2 with lines lt 0"},
    [LAYER_THIN_LINE] = {"x y", {"1:2 with lines lw 0.5 STROKE"}, nullptr},
    [LAYER_VERTICAL_LINES] = {"x bottom top", {"1:2:(0):($3-$2) with vectors nohead lw 0.6 STROKE"}, nullptr},
    [LAYER_SAMPLES] = {"x y", {"1:2 with points pt 7 ps 0.35*dot lc COLOUR"}, "1:2 with points pt '.'"},
    [LAYER_BOXES] = {"median row first_quartile third_quartile",
                     {"1:2:3:4:($2-0.38):($2+0.38) with boxxyerror fs empty lw 0.6 lc 'black'",
                      "1:($2-0.38):(0):(0.76) with vectors nohead lw 1 lc 'black'"},
                     "1:2 with points pt '|'"},
    [LAYER_CELLS] = {"column row colour",
                     {"1:2:(0.5):(0.5):3 with boxxyerror fs solid border lc 'white' lw 0.6 lc rgb variable"},
                     nullptr},
    [LAYER_CELL_FRAMES] = {"column row",
                           {"1:2:(0.48):(0.46) with boxxyerror fs empty lw 1.6 lc COLOUR"},
                           "1:2:('[       ]') with labels center"},
    [LAYER_CELL_TEXTS] = {TEXTS("center")},
    [LAYER_CELL_SIGNS] = {TEXTS("center")},
    [LAYER_ROW_TEXTS] = {TEXTS("left offset 0.3, 0")},
    [LAYER_POINT_LABELS] = {}, /* script.c draws these as labels */
};

static void add_number(Text *out, double number, const char *after) {
    if (isfinite(number))
        text_add(out, "%.*g%s", fabs(number) >= 1e6 ? 12 : 6, number, after);
    else
        text_add(out, "NaN%s", after);
}

static void add_data_block(Script *script, const Panel *panel, const Layer *layer) {
    Arena *arena = script->chart->arena;
    Text *out = &script->data;
    const char *columns = templates[layer->kind].columns;
    const char *where = panel->title ? panel->title : panel->x.title;
    text_add(out, "%s# index %zu: %s; %s\n# %s\n", script->block_count ? "\n\n" : "\n", script->block_count,
             escape_line(arena, where ? where : ""), escape_line(arena, layer->name), columns);
    bool has_interval = strstr(columns, "high") || layer->kind == LAYER_BOXES,
         has_colour = strstr(columns, "colour");
    for (const ChartPoint *point = layer->points; point && point < layer->points + layer->count; point++) {
        add_number(out, layer->kind == LAYER_ROW_TEXTS ? ticks_value(&panel->x, 0.001) : point->x, " ");
        if (layer->kind == LAYER_VERTICAL_LINES)
            add_number(out, ticks_value(&panel->y, 0.001), " ");
        add_number(out, layer->kind == LAYER_VERTICAL_LINES ? ticks_value(&panel->y, 0.999) : point->y,
                   has_interval ? " " : "");
        if (has_interval) {
            add_number(out, point->low, " ");
            add_number(out, point->high, "");
        }
        if (has_colour)
            text_add(out, " 0x%06X", point->colour);
        if (point->text)
            text_add(out, " %s", script_quote(script, point->text, FONT_SMALL));
        if (point->comment)
            text_add(out, "  # %s", escape_line(arena, point->comment));
        text_add(out, "\n");
    }
}

static void add_plot_clause(Script *script, const Layer *layer, const char *plot) {
    const char *const placeholders[][2] = {
        {"MARK", script_mark(script, layer->style)},
        {"STROKE", script_stroke(script, layer->style)},
        {"COLOUR", arena_format(script->chart->arena, "rgb 0x%06X", layer->style.colour)},
        {"FILL", layer->style.is_hollow ? "empty border" : "solid noborder"},
        {" FONT", script_font(script, FONT_SMALL)},
    };
    text_add(&script->commands, "data index %zu using ", script->block_count);
    while (*plot) {
        size_t i = 0;
        while (i < COUNT_OF(placeholders) && !text_starts_with(plot, placeholders[i][0]))
            i++;
        if (i < COUNT_OF(placeholders)) {
            text_add(&script->commands, "%s", placeholders[i][1]);
            plot += strlen(placeholders[i][0]);
        } else {
            text_append(&script->commands, plot++, 1);
        }
    }
}

/* gnuplot warns about a plot that has no valid point, so such a plot is left out. */
static bool has_points_for(const Layer *layer, const char *plot) {
    bool needs_interval = strstr(plot, "$4-$3") || strstr(plot, "filledcurves");
    for (size_t i = 0; i < layer->count; i++)
        if (layer->kind == LAYER_VERTICAL_LINES ||
            !isnan(needs_interval ? layer->points[i].low : layer->points[i].y))
            return true;
    return false;
}

void script_layers_write(Script *script, const Panel *panel) {
    const char *separator = "    plot ";
    for (size_t i = 0; i < panel->layer_count; i++) {
        const Layer *layer = panel->layers[i];
        const LayerTemplate *layer_template = &templates[layer->kind];
        if (!layer->count || !layer_template->columns)
            continue;
        for (size_t j = 0; j < COUNT_OF(layer_template->plots); j++) {
            const char *plot = script->canvas->medium != MEDIUM_TERMINAL ? layer_template->plots[j]
                               : j                                       ? nullptr
                                                                         : layer_template->in_terminal;
            if (!plot || !has_points_for(layer, plot))
                continue;
            text_add(&script->commands, "%s", separator);
            add_plot_clause(script, layer, plot);
            separator = ", \\\n        ";
        }
        add_data_block(script, panel, layer);
        script->block_count++;
    }
    text_add(&script->commands, "%s\n", *separator == ',' ? "" : "    plot NaN");
}
