#include "report/plot/plot.h"

#include <string.h>

#include "query/side_by_side.h"

const PlotKind plot_kinds[] = {
    {"compare", plot_compare, 0, "a result"},
    {"scaling", plot_scaling, 9, "a benchmark at two sizes or more"},
    {"heatmap", plot_heatmap, 1, "a benchmark that was swept over two axes"},
    {"unroll", plot_unroll, 1, "a benchmark that was swept over PIXELS, UNROLL or the axis that --x names"},
    {"roofline", plot_roofline, 0, "the suites stream and peak, and a benchmark that counts bytes and flops"},
    {"distribution", plot_distribution, 6, "a winner with its samples"},
    {"history", plot_history, 3, "a result that is no reference"},
    {"portability", plot_portability, 0, "a benchmark that clsweep measured on two devices or more"},
    {},
};

bool plot_wants_log(const PlotOptions *options, double low, double high) {
    constexpr int WIDEST_LINEAR_RATIO = 30;
    return options->scale == PLOT_SCALE_AUTO ? high > WIDEST_LINEAR_RATIO * low
                                             : options->scale == PLOT_SCALE_LOG;
}

const char *plot_title_of(Arena *arena, const char *unit) {
    const char *quantity = text_equal(unit, "GB/s")        ? "Bandwidth"
                           : text_ends_with(unit, "/s")    ? "Rate"
                           : text_starts_with(unit, "ns/") ? "Latency"
                                                           : "Time";
    return arena_format(arena, "%s (%s)", quantity, unit);
}

void plot_finish_rates(Chart *chart, Panel *panel, const PlotOptions *options, const char *unit) {
    Rate one = {.value = 1};
    strncpy(one.unit, unit, sizeof one.unit - 1);
    one = side_by_side_in_handy_unit(one, panel->y.low);
    for (size_t i = 0; i < panel->layer_count; i++) {
        const Layer *layer = panel->layers[i];
        for (ChartPoint *point = layer->points; point && point < layer->points + layer->count; point++) {
            point->y *= one.value;
            point->low *= one.value;
            point->high *= one.value;
        }
    }
    panel->y.low *= one.value;
    panel->y.high *= one.value;
    panel->y.title = plot_title_of(chart->arena, one.unit);
    panel->y.scale = plot_wants_log(options, panel->y.low, panel->y.high) ? SCALE_LOG : SCALE_FROM_ZERO;
    chart->least_panel_pt = PLOT_PANEL_PT;
    chart->prefers_wide = chart->panel_count > 1;
}

bool plot_takes_more(const PlotOptions *options, size_t drawn) {
    return !options->most_benchmarks || drawn < options->most_benchmarks;
}

void plot_add_device_keys(Chart *chart, const Selection *selection, KeyKind kind) {
    for (const DeviceColumn *column = selection->columns;
         column && column < selection->columns + selection->column_count; column++)
        for (size_t i = 0; i < chart->device_runs.count; i++)
            if (chart->device_runs.items[i]->column == column)
                chart_add_key(chart, kind, chart_pen(column), column->name);
}

Panel *plot_add_entry_panel(Chart *chart, const SelectedResult *entry,
                            const BenchmarkGroup *benchmark_group) {
    Panel *panel = chart_add_panel(chart, entry->column->name);
    panel->subtitle = arena_format(chart->arena, "%s%s%s", benchmark_group->name,
                                   *entry->size_text ? ", " : "", entry->size_text);
    return panel;
}
