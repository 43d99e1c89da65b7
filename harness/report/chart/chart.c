#include "report/chart/chart.h"

#include <math.h>

#include "model/doubts.h"

/* These come from the palettes of Okabe and Ito and of Paul Tol. Dark and light colours alternate, and so do
 * the two colours that share a shape, so that they stay distinct in greyscale. */
static const uint32_t palette[] = {0x0072B2, 0xE69F00, 0x117733, 0xCC79A7, 0x222222, 0x56B4E9,
                                   0xBBAA44, 0x332288, 0x66BBAA, 0x882255, 0x999999, 0xD55E00};

DrawStyle chart_device_style(const DeviceColumn *column) {
    size_t colour_count = COUNT_OF(palette), cycle = column->slot / colour_count;
    /* Reference devices take colours from the end, so that they keep them when the database gains devices. */
    size_t index =
        column->is_reference ? colour_count - 1 - column->slot % colour_count : column->slot % colour_count;
    return (DrawStyle){palette[index], index + cycle + column->repeat,
                       column->is_imported ? 1 : 2 * column->repeat, column->is_imported};
}

DrawStyle chart_grey_style(size_t index) {
    static const uint32_t greys[] = {0xAAAAAA, 0x666666, 0x222222};
    return (DrawStyle){.colour = greys[index % COUNT_OF(greys)], .shape = index};
}

Panel *chart_add_panel(Chart *chart, const char *title) {
    Panel *panel = ARENA_NEW(chart->arena, Panel, 1);
    *panel = (Panel){.title = title, .x = {.low = NAN, .high = NAN}, .y = {.low = NAN, .high = NAN}};
    *ARENA_PUSH(chart->arena, chart->panels, chart->panel_count) = panel;
    return panel;
}

Layer *chart_add_layer(Chart *chart, Panel *panel, LayerKind kind, DrawStyle style, const char *name) {
    Layer *layer = ARENA_NEW(chart->arena, Layer, 1);
    *layer = (Layer){.kind = kind, .style = style, .name = name};
    *ARENA_PUSH(chart->arena, panel->layers, panel->layer_count) = layer;
    return layer;
}

bool chart_is_logarithmic(const ChartAxis *axis) {
    return axis->scale == SCALE_LOG || axis->scale == SCALE_POWERS || axis->scale == SCALE_BYTES;
}

bool chart_has_x_intervals(LayerKind kind) {
    return kind == LAYER_BARS || kind == LAYER_DOTS || kind == LAYER_BOXES;
}

static void include_value(ChartAxis *axis, double value) {
    if (!isfinite(value))
        return;
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

void chart_add_point(Chart *chart, Panel *panel, Layer *layer, ChartPoint point) {
    if (!(point.low > 0 && isfinite(point.high)))
        point.low = point.high = NAN;
    *ARENA_PUSH(chart->arena, layer->points, layer->count) = point;
    include_value(&panel->x, point.x);
    include_value(&panel->y, point.y);
    if (chart_has_x_intervals(layer->kind)) {
        include_value(&panel->x, point.low);
        include_value(&panel->x, point.high);
    } else if (!isnan(point.low)) {
        /* A losing configuration may have only two samples. Its wide interval would flatten every curve, so
         * it is allowed to run off the panel. */
        include_value(&panel->y, fmax(point.low, point.y / 1.3));
        include_value(&panel->y, fmin(point.high, point.y * 1.3));
    }
}

double chart_add_tick(Chart *chart, ChartAxis *axis, Tick tick) {
    axis->scale = SCALE_LIST;
    tick.at = (double)axis->tick_count;
    *ARENA_PUSH(chart->arena, axis->ticks, axis->tick_count) = tick;
    return tick.at;
}

void chart_add_legend_entry(Chart *chart, LegendKind kind, DrawStyle style, const char *name) {
    for (size_t i = 0; i < chart->legend_count; i++)
        if (text_equal(chart->legend[i].name, name))
            return;
    *ARENA_PUSH(chart->arena, chart->legend, chart->legend_count) =
        (LegendEntry){.kind = kind, .style = style, .name = name};
}

void chart_add_note(Chart *chart, const char *text) {
    strings_add_distinct(chart->arena, &chart->notes, text);
}

const char *chart_add_source(Chart *chart, const SelectedResult *selected) {
    const Result *result = &selected->result;
    selection_add_device_run(chart->arena, &chart->device_runs, selected);
    for (size_t i = 0; i < selected->doubts.count; i++)
        chart_add_note(chart, text_equal(selected->doubts.items[i].name, DOUBT_UNCHECKED)
                                  ? "Includes results that are unchecked: no answer is stated for them."
                                  : arena_format(chart->arena, "%s/%s on %s: %s.", result->problem->suite,
                                                 result->problem->benchmark, selected->column->short_name,
                                                 selected->doubts.items[i].name));
    return arena_format(chart->arena, "%s/%s%s%s, %srun %lld", result->problem->suite,
                        result->problem->benchmark, *selected->size_text ? " " : "", selected->size_text,
                        selected->column->is_reference ? "reference " : "", (long long)result->run->id);
}
