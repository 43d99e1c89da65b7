#include "report/chart/chart.h"
#include "model/doubts.h"

#include <math.h>

/* From the palettes of Okabe and Ito and of Paul Tol. Dark and light alternate, and so do the two colours
 * that share a shape, so that greyscale keeps them apart. */
static const uint32_t palette[] = {0x0072B2, 0xE69F00, 0x117733, 0xCC79A7, 0x222222, 0x56B4E9,
                                   0xBBAA44, 0x332288, 0x66BBAA, 0x882255, 0x999999, 0xD55E00};

Pen chart_pen(const DeviceColumn *column) {
    size_t colours = COUNT_OF(palette), turn = column->slot / colours;
    /* A reference counts down from the end, so that its colours stay as a database gains devices. */
    size_t index = column->is_reference ? colours - 1 - column->slot % colours : column->slot % colours;
    return (Pen){palette[index], index + turn + column->repeat, column->is_imported ? 1 : 2 * column->repeat,
                 column->is_imported};
}

Pen chart_plain_pen(size_t index) {
    static const uint32_t greys[] = {0xAAAAAA, 0x666666, 0x222222};
    return (Pen){.colour = greys[index % COUNT_OF(greys)], .shape = index};
}

Panel *chart_add_panel(Chart *chart, const char *title) {
    Panel *panel = ARENA_NEW(chart->arena, Panel, 1);
    *panel = (Panel){.title = title, .x = {.low = NAN, .high = NAN}, .y = {.low = NAN, .high = NAN}};
    *ARENA_PUSH(chart->arena, chart->panels, chart->panel_count) = panel;
    return panel;
}

Layer *chart_add_layer(Chart *chart, Panel *panel, LayerKind kind, Pen pen, const char *name) {
    Layer *layer = ARENA_NEW(chart->arena, Layer, 1);
    *layer = (Layer){.kind = kind, .pen = pen, .name = name};
    *ARENA_PUSH(chart->arena, panel->layers, panel->layer_count) = layer;
    return layer;
}

bool chart_is_logarithmic(const ChartAxis *axis) {
    return axis->scale == SCALE_LOG || axis->scale == SCALE_POWERS || axis->scale == SCALE_BYTES;
}

bool chart_has_x_intervals(LayerKind kind) {
    return kind == LAYER_BARS || kind == LAYER_DOTS || kind == LAYER_BOXES;
}

static void widen(ChartAxis *axis, double value) {
    if (!isfinite(value))
        return;
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

void chart_add_point(Chart *chart, Panel *panel, Layer *layer, ChartPoint point) {
    if (!(point.low > 0 && isfinite(point.high)))
        point.low = point.high = NAN;
    *ARENA_PUSH(chart->arena, layer->points, layer->count) = point;
    widen(&panel->x, point.x);
    widen(&panel->y, point.y);
    if (chart_has_x_intervals(layer->kind)) {
        widen(&panel->x, point.low);
        widen(&panel->x, point.high);
    } else if (!isnan(point.low)) {
        /* A loser's two samples give an interval that would flatten every curve; it runs off the panel
         * instead. */
        widen(&panel->y, fmax(point.low, point.y / 1.3));
        widen(&panel->y, fmin(point.high, point.y * 1.3));
    }
}

double chart_add_tick(Chart *chart, ChartAxis *axis, Tick tick) {
    axis->scale = SCALE_LIST;
    tick.at = (double)axis->tick_count;
    *ARENA_PUSH(chart->arena, axis->ticks, axis->tick_count) = tick;
    return tick.at;
}

void chart_add_key(Chart *chart, KeyKind kind, Pen pen, const char *name) {
    for (size_t i = 0; i < chart->key_count; i++)
        if (text_equal(chart->keys[i].name, name))
            return;
    *ARENA_PUSH(chart->arena, chart->keys, chart->key_count) = (Key){.kind = kind, .pen = pen, .name = name};
}

void chart_add_note(Chart *chart, const char *text) {
    strings_add_distinct(chart->arena, &chart->notes, text);
}

const char *chart_cite(Chart *chart, const SelectedResult *entry) {
    const Result *result = &entry->result;
    selection_note_device_run(chart->arena, &chart->device_runs, entry);
    for (size_t i = 0; i < entry->doubts.count; i++)
        chart_add_note(chart, text_equal(entry->doubts.items[i].name, DOUBT_UNCHECKED)
                                  ? "Includes results that are unchecked: no answer is stated for them."
                                  : arena_format(chart->arena, "%s/%s on %s: %s.", result->problem->suite,
                                                 result->problem->benchmark, entry->column->short_name,
                                                 entry->doubts.items[i].name));
    return arena_format(chart->arena, "%s/%s%s%s, %srun %lld", result->problem->suite,
                        result->problem->benchmark, *entry->size_text ? " " : "", entry->size_text,
                        entry->column->is_reference ? "reference " : "", (long long)result->run->id);
}
