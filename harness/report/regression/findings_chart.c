#include "report/regression/findings_chart.h"

#include "report/chart/gnuplot.h"
#include "report/plot/plot_history.h"

static constexpr size_t MOST_BENCHMARKS = 6;

void findings_chart_draw(const Findings *findings, const char *stem) {
    Arena *arena = findings->arena;
    Filter filter = {};
    strings_add_distinct(arena, &filter.labels, findings->run->label);
    for (size_t i = 0; i < findings->count && filter.benchmarks.count < MOST_BENCHMARKS; i++) {
        const HistorySeries *series = findings->items[i].series;
        if (series)
            strings_add_distinct(
                arena, &filter.benchmarks,
                arena_format(arena, "%s/%s", series->workload->suite, series->workload->benchmark));
    }
    Selection selection = selection_load(findings->store, nullptr, arena, &filter);
    Chart chart = {.arena = arena};
    plot_history(&chart, &selection, &(PlotOptions){.most_benchmarks = MOST_BENCHMARKS});
    const char *script = chart.panel_count && gnuplot_may_draw(stem, "svg png")
                             ? gnuplot_save(&chart, (Canvas){.width_pt = TWO_COLUMNS_PT}, stem, "svg png")
                             : nullptr;
    GnuplotOutcome outcome = script ? gnuplot_run((Strings){&script, 1}) : GNUPLOT_DREW;
    if (outcome != GNUPLOT_DREW)
        note("the report has no chart: %s", gnuplot_explain(outcome));
}
