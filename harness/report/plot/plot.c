#include "report/plot/plot.h"

#include <string.h>

#include "query/side_by_side.h"
#include "report/text/rounding.h"

bool plot_wants_log(const PlotOptions *options, double low, double high) {
    constexpr int WIDEST_LINEAR_RATIO = 30;
    return options->scale == PLOT_SCALE_AUTO ? high > WIDEST_LINEAR_RATIO * low
                                             : options->scale == PLOT_SCALE_LOG;
}

const char *plot_axis_title(Arena *arena, const char *unit) {
    return arena_format(arena, "%s (%s)", metric_quantity(unit), unit);
}

void plot_finish_rate_axis(Chart *chart, Panel *panel, const PlotOptions *options, const char *unit) {
    Rate factor = {.value = 1};
    strncpy(factor.unit, unit, sizeof factor.unit - 1);
    factor = rounding_scale_unit(factor, panel->y.low);
    for (size_t i = 0; i < panel->layer_count; i++) {
        const Layer *layer = panel->layers[i];
        for (ChartPoint *point = layer->points; point && point < layer->points + layer->count; point++) {
            point->y *= factor.value;
            point->low *= factor.value;
            point->high *= factor.value;
        }
    }
    panel->y.low *= factor.value;
    panel->y.high *= factor.value;
    panel->y.title = plot_axis_title(chart->arena, factor.unit);
    panel->y.scale = plot_wants_log(options, panel->y.low, panel->y.high) ? SCALE_LOG : SCALE_FROM_ZERO;
    chart->least_panel_pt = PLOT_PANEL_PT;
    chart->prefers_wide = chart->panel_count > 1;
}

bool plot_takes_more(const PlotOptions *options, size_t drawn) {
    return !options->most_benchmarks || drawn < options->most_benchmarks;
}

void plot_add_device_legend(Chart *chart, const Selection *selection, LegendKind kind) {
    for (const DeviceColumn *column = selection->columns;
         column && column < selection->columns + selection->column_count; column++)
        for (size_t i = 0; i < chart->device_runs.count; i++)
            if (chart->device_runs.items[i]->column == column)
                chart_add_legend_entry(chart, kind, chart_device_style(column), column->name);
}

Panel *plot_add_result_panel(Chart *chart, const SelectedResult *selected, const BenchmarkGroup *benchmark) {
    Panel *panel = chart_add_panel(chart, selected->column->name);
    panel->subtitle = arena_format(chart->arena, "%s%s%s", benchmark->name, *selected->size_text ? ", " : "",
                                   selected->size_text);
    return panel;
}
