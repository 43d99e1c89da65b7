#include "report/plot/plot_portability.h"

#include <math.h>

#include "query/ranking.h"
#include "query/side_by_side.h"
#include "report/plot/row_chart.h"
#include "report/text/describe.h"
#include "stats/portability.h"

/* The series of the figure. */
enum : uint8_t { BASELINE, BEST_SINGLE, TUNED, SERIES_COUNT };

static double portability_of_baselines(Arena *arena, const Ranking *ranking) {
    double *efficiencies = ARENA_NEW(arena, double, ranking->problem_count);
    for (size_t i = 0; i < ranking->problem_count; i++) {
        Results trials = ranking->problems[i].trials;
        const Result *baseline = nullptr;
        for (size_t j = 0; j < trials.count && !baseline; j++)
            baseline = trials.rows[j].trial.is_baseline ? &trials.rows[j] : nullptr;
        efficiencies[i] = ranking_efficiency(&ranking->problems[i], baseline);
    }
    return portability_of(efficiencies, ranking->problem_count);
}

/* Uses architectural efficiency, the share of the roofline, because a winner's application efficiency is 1 by
 * definition. */
static double portability_of_winners(const Selection *selection, SelectedResults results) {
    double *efficiencies = ARENA_NEW(selection->arena, double, results.count);
    for (size_t i = 0; i < results.count; i++) {
        const Result *winner = &results.items[i]->result;
        double share = roofline_share(selection_roofline(selection, results.items[i], winner->problem->roof),
                                      winner->problem, winner->trial.median_ns);
        efficiencies[i] = share > 1 ? 1 : share;
    }
    return portability_of(efficiencies, results.count);
}

static RowValue make_value(Arena *arena, double portability, const char *comment, const char *why_unknown) {
    return (RowValue){.value = 100 * portability,
                      .value_text = arena_format(arena, "%.*f%%", portability > 0 && portability < 0.0095,
                                                 100 * portability),
                      .absence = isnan(portability) ? why_unknown : nullptr,
                      .comment = comment};
}

static Rankings rank_configs(Arena *arena, SelectedResults results) {
    Results all = {};
    for (size_t i = 0; i < results.count; i++) {
        Results own = selection_trials(arena, results.items[i]);
        for (size_t j = 0; j < own.count; j++)
            *ARENA_PUSH(arena, all.rows, all.count) = own.rows[j];
    }
    return ranking_of(arena, all);
}

static bool fails_somewhere(SelectedResults results) {
    for (size_t i = 0; i < results.count; i++) {
        Status status = results.items[i]->result.trial.status;
        if (!status_has_time(status) && status != STATUS_BAD_TIMER)
            return true;
    }
    return false;
}

/* `results` has one benchmark's result on each device that measured it, out of `device_count` devices. */
static void set_values(BenchmarkRow *row, const Selection *selection, SelectedResults results,
                       size_t device_count) {
    Arena *arena = selection->arena;
    Rankings rankings = rank_configs(arena, results);
    if (!rankings.count || rankings.items->problem_count < device_count) {
        for (size_t i = 0; i < SERIES_COUNT; i++)
            row->values[i] =
                make_value(arena, results.count == device_count && fails_somewhere(results) ? 0 : (double)NAN,
                           row->name, "not measured on all");
        return;
    }
    const Ranking *ranking = rankings.items;
    size_t best = common_config_best(ranking->table);
    /* If every configuration that was tried on all devices fails on one, the metric is unknown and not 0: an
     * untried configuration may work. */
    row->values[BEST_SINGLE] =
        best == ranking->table.row_count
            ? make_value(arena, NAN, row->name, "none tried on all")
            : make_value(
                  arena, portability_of(ranking->table.cells + best * device_count, device_count),
                  arena_format(arena, "%s %s", row->name, describe_config(arena, ranking->configs[best])),
                  nullptr);
    row->values[BASELINE] =
        make_value(arena, portability_of_baselines(arena, ranking), row->name, "not measured on all");
    row->values[TUNED] =
        make_value(arena, portability_of_winners(selection, results), row->name, "no roofline");
}

static bool is_compared_device(const Selection *selection, const DeviceColumn *column) {
    return column->device_run->is_by_clsweep && selection_shows(selection, column);
}

static void add_row(RowChart *row_chart, Chart *chart, const Selection *selection, const SideBySideRow *line,
                    size_t device_count) {
    SelectedResults results = {};
    for (size_t i = 0; i < selection->column_count; i++) {
        if (line->results[i] && is_compared_device(selection, &selection->columns[i])) {
            chart_add_source(chart, line->results[i]);
            *ARENA_PUSH(chart->arena, results.items, results.count) = line->results[i];
        }
    }
    if (!results.count)
        return;
    BenchmarkRow *row = row_chart_add_row(row_chart, chart->arena, line->benchmark_group->name,
                                          "Performance portability (%)");
    row->size = line->has_one_size ? line->first->size_text : nullptr;
    set_values(row, selection, results, device_count);
}

void plot_portability(Chart *chart, const Selection *selection, const PlotOptions *options) {
    RowSeries series[SERIES_COUNT] = {{"baseline / winner", chart_grey_style(BASELINE)},
                                      {"best single / winner", chart_grey_style(BEST_SINGLE)},
                                      {"winner / roofline", chart_grey_style(TUNED)}};
    RowChart row_chart = {.series = series, .series_count = SERIES_COUNT, .marked_value = 100};
    Text names = {};
    size_t device_count = 0;
    for (size_t i = 0; i < selection->column_count; i++)
        if (is_compared_device(selection, &selection->columns[i]))
            text_add(&names, "%s%s", device_count++ ? "; " : "", selection->columns[i].name);
    chart_add_note(
        chart,
        arena_format(
            chart->arena,
            "Pennycook's metric: the harmonic mean of each ratio of speeds on %s. Best single is the one "
            "configuration that does best on them all. 0%%: does not run on one.",
            text_finish(&names, chart->arena)));
    SideBySide side_by_side = side_by_side_of(selection);
    for (size_t i = 0; i < side_by_side.count && device_count > 1; i++)
        add_row(&row_chart, chart, selection, &side_by_side.rows[i], device_count);
    PlotOptions linear = *options;
    linear.scale = PLOT_SCALE_LINEAR;
    row_chart_draw(chart, &row_chart, &linear);
}
