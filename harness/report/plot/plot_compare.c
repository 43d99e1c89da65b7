#include "report/plot/plot_compare.h"

#include <math.h>

#include "query/side_by_side.h"
#include "report/plot/row_chart.h"
#include "report/text/rounding.h"

static void set_value(RowValue *value, Arena *arena, Rate rate, const char *suffix) {
    value->value = rate.value;
    value->low = rate.low;
    value->high = rate.high;
    value->value_text = arena_format(arena, "%s%s", rounding_brief(arena, rate), suffix);
}

/* All times share one axis, in the unit that suits the shortest. */
static double shortest_time_ns(const SideBySide *side_by_side, size_t column_count) {
    double shortest_ns = NAN;
    for (const SideBySideRow *line = side_by_side->rows;
         line && line < side_by_side->rows + side_by_side->count; line++)
        for (size_t i = 0; i < column_count; i++)
            if (line->results[i] && line->first->rate.is_per_launch)
                shortest_ns = fmin(shortest_ns, line->results[i]->rate.value);
    return shortest_ns;
}

static void add_absolute_row(RowChart *row_chart, Chart *chart, const SideBySideRow *line,
                             double shortest_ns) {
    Rate unit = rounding_scale_unit(line->first->rate, shortest_ns);
    BenchmarkRow *row =
        row_chart_add_results(row_chart, chart, line,
                              arena_format(chart->arena, "%s%s", plot_axis_title(chart->arena, unit.unit),
                                           unit.lower_is_better ? ", lower is better" : ""));
    for (size_t i = 0; i < row_chart->series_count; i++)
        if (!row->values[i].absence)
            set_value(&row->values[i], chart->arena, rounding_scale_unit(line->results[i]->rate, shortest_ns),
                      "");
}

static void add_relative_row(RowChart *row_chart, Chart *chart, const SideBySideRow *line,
                             size_t baseline_index) {
    const SelectedResult *baseline = line->results[baseline_index];
    BenchmarkRow *row = row_chart_add_results(row_chart, chart, line, "Speed relative to the baseline (×)");
    for (size_t i = 0; i < row_chart->series_count; i++) {
        RowValue *value = &row->values[i];
        if (!value->absence && (!baseline || baseline->absence))
            value->absence = "no baseline";
        if (!value->absence)
            set_value(value, chart->arena, side_by_side_ratio(line->results[i], baseline), "×");
    }
}

void plot_compare(Chart *chart, const Selection *selection, const PlotOptions *options) {
    const DeviceColumn *baseline =
        options->baseline ? selection_find_column(selection, options->baseline) : nullptr;
    SideBySide side_by_side = side_by_side_of(selection);
    RowChart row_chart = row_chart_of_devices(selection);
    double shortest_ns = shortest_time_ns(&side_by_side, selection->column_count);
    for (const SideBySideRow *line = side_by_side.rows; line && line < side_by_side.rows + side_by_side.count;
         line++) {
        if (baseline)
            add_relative_row(&row_chart, chart, line, (size_t)(baseline - selection->columns));
        else
            add_absolute_row(&row_chart, chart, line, shortest_ns);
    }
    if (baseline) {
        row_chart.marked_value = 1;
        chart_add_note(chart, arena_format(chart->arena, "Baseline: %s.", baseline->name));
    }
    row_chart_draw(chart, &row_chart, options);
}
