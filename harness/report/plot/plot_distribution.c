#include "report/plot/plot_distribution.h"

#include <math.h>

#include "query/side_by_side.h"
#include "query/trial_times.h"
#include "report/plot/row_chart.h"
#include "report/text/rounding.h"
#include "stats/summary.h"

/* Loads the winner's samples, divided by their median. Returns false if it has none. */
static bool load_samples(RowValue *value, Arena *arena, const SelectedResult *selected) {
    Times times = trial_times_sorted(selected->column->store, arena, selected->result.trial.id);
    if (!times.count) {
        value->absence = "no samples";
        return false;
    }
    double median_ns = summary_of(times.times_ns, times.count).median_ns;
    for (size_t i = 0; i < times.count; i++)
        times.times_ns[i] /= median_ns;
    value->value = 1;
    value->samples = times;
    Rate median = rounding_scale_unit((Rate){selected->result.trial.median_ns, NAN, NAN, "ns", true, true},
                                      selected->result.trial.median_ns);
    value->value_text =
        arena_format(arena, "%s %s, N=%zu", rounding_brief(arena, median), median.unit, times.count);
    return true;
}

void plot_distribution(Chart *chart, const Selection *selection, const PlotOptions *options) {
    SideBySide side_by_side = side_by_side_of(selection);
    RowChart row_chart = row_chart_of_devices(selection);
    for (const SideBySideRow *line = side_by_side.rows;
         line && line < side_by_side.rows + side_by_side.count && plot_takes_more(options, row_chart.count);
         line++) {
        if (options->most_benchmarks && row_chart.count &&
            (row_chart.count + 1) * (row_chart.series_count + 1) > ROW_CHART_MOST_ROWS)
            break;
        /* Reference figures and other tools' results have no samples. */
        for (size_t i = 0; i < row_chart.series_count; i++)
            if (selection->columns[i].is_reference || !selection->columns[i].device_run->is_by_clsweep)
                line->results[i] = nullptr;
        BenchmarkRow *row = row_chart_add_results(&row_chart, chart, line, "Time over its median");
        bool has_samples = false;
        for (size_t i = 0; i < row_chart.series_count; i++)
            has_samples |=
                !row->values[i].absence && load_samples(&row->values[i], chart->arena, line->results[i]);
        row_chart.count -= !has_samples;
    }
    chart_add_note(
        chart,
        "Dots are the winner's samples, boxes their quartiles; on the right, their median and number N.");
    row_chart_draw(chart, &row_chart, options);
}
