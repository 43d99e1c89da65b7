#include "report/plot/plot_heatmap.h"

#include <math.h>

#include "model/display.h"
#include "model/settings.h"
#include "query/side_by_side.h"
#include "query/tuning.h"
#include "report/text/rounding.h"

static constexpr uint32_t BLANK_COLOUR = 0xEEEEEE;
static constexpr uint32_t FAILED_COLOUR = 0xFDE0DD;
static constexpr uint32_t WINNER_COLOUR = 0xD55E00;

typedef struct {
    const Result *shown;
    bool has_failure;
} HeatmapCell;

typedef struct {
    Chart *chart;
    Panel *panel;
    Layer *cells, *values, *signs, *frame;
    const char *metric;
    Rate best;
} Heatmap;

/* Interpolates ColorBrewer's YlGnBu, which darkens evenly and so works in greyscale. Squaring the share
 * spreads out the cells near the best, which are the ones that matter. */
static uint32_t colour_of_share(double share) {
    static const uint32_t stops[] = {0xFFFFD9, 0xC7E9B4, 0x7FCDBB, 0x41B6C4, 0x1D91C0, 0x225EA8, 0x16296E};
    size_t last = COUNT_OF(stops) - 1;
    double position = fmin(share * share, 0.9999) * (double)last, part = position - floor(position);
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double from = stops[(size_t)position] >> shift & 0xFF,
               to = stops[(size_t)position + 1] >> shift & 0xFF;
        colour |= (uint32_t)lround(from + part * (to - from)) << shift;
    }
    return colour;
}

static const TuningAxis *longest_axis_besides(const Tuning *tuning, const TuningAxis *excluded) {
    const TuningAxis *longest = nullptr;
    for (const TuningAxis *axis = tuning->axes; axis && axis < tuning->axes + tuning->axis_count; axis++)
        if (axis != excluded && (!longest || axis->values.count > longest->values.count))
            longest = axis;
    return longest;
}

/* By default the local size runs down and the unrolling axis across. Returns false without two different
 * axes. */
static bool choose_axes(const Tuning *tuning, const PlotOptions *options, const TuningAxis **x,
                        const TuningAxis **y) {
    *x = options->x ? tuning_axis(tuning, options->x) : nullptr;
    *y = tuning_axis(tuning, options->y ? options->y : LOCAL_SIZE);
    if (!options->x) {
        *x = tuning_unroll_axis(tuning);
        *x = *x && *x != *y ? *x : longest_axis_besides(tuning, *y);
    }
    if (!options->y && (!*y || *y == *x))
        *y = longest_axis_besides(tuning, *x);
    return *x && *y && *x != *y;
}

static const char *format_cell_value(Arena *arena, Rate rate) {
    return rate.value >= 1e5  ? arena_format(arena, "%.0fk", rate.value / 1000)
           : rate.value < 0.1 ? display_number(arena, rate.value, 2)
                              : display_number(arena, rate.value, rate.value < 1 ? 2 : 3);
}

static void add_cell(Heatmap *map, const HeatmapCell *cell, double column, double row) {
    Chart *chart = map->chart;
    const Result *result = cell->shown;
    ChartPoint point = {column, row, .colour = cell->has_failure ? FAILED_COLOUR : BLANK_COLOUR};
    ChartPoint text = {column, row, .colour = cell->has_failure ? COLOUR_RED : COLOUR_GREY};
    Rate rate = result ? metric_of(map->metric, result->problem, &result->trial) : (Rate){};
    if (result && result->trial.median_ns > 0 && rate.value > 0) {
        double share = rate.lower_is_better ? map->best.value / rate.value : rate.value / map->best.value;
        point.colour = colour_of_share(share);
        point.comment = arena_format(chart->arena, "%.6g %s", rate.value, rate.unit);
        text.colour = share > 0.76 ? COLOUR_WHITE : COLOUR_TEXT;
        text.text = format_cell_value(chart->arena, rounding_scale_unit(rate, map->best.value));
        text.text = arena_format(chart->arena, "%s%s", text.text, cell->has_failure ? "×" : "");
        chart_add_point(chart, map->panel, map->values, text);
    } else {
        point.comment = result ? status_name(result->trial.status) : "not tried";
        text.text = cell->has_failure ? "×" : "–";
        if (result)
            chart_add_point(chart, map->panel, map->signs, text);
    }
    chart_add_point(chart, map->panel, map->cells, point);
    if (result && result->trial.is_best)
        chart_add_point(chart, map->panel, map->frame, (ChartPoint){column, row, .comment = "the winner"});
}

static HeatmapCell *make_cells(Arena *arena, const Tuning *tuning, const TuningAxis *x, const TuningAxis *y) {
    HeatmapCell *cells = ARENA_NEW(arena, HeatmapCell, x->values.count * y->values.count);
    for (size_t i = 0; i < tuning->trials.count; i++) {
        const Result *result = &tuning->trials.rows[i];
        HeatmapCell *cell = &cells[y->value_indices[i] * x->values.count + x->value_indices[i]];
        cell->shown = tuning_prefers(result, cell->shown) ? result : cell->shown;
        cell->has_failure |= !status_has_time(result->trial.status) && result->trial.status != STATUS_SKIPPED;
    }
    return cells;
}

/* The value that gets the darkest colour. It is the winner's, unless the figure shows another metric. */
static Rate best_rate(const Tuning *tuning, const char *metric) {
    const Result *winner = tuning->trials.rows;
    for (size_t i = 1; i < tuning->trials.count; i++)
        winner = tuning_prefers(&tuning->trials.rows[i], winner) ? &tuning->trials.rows[i] : winner;
    Rate best = metric_of(metric, winner->problem, &winner->trial);
    for (size_t i = 0; metric && i < tuning->trials.count; i++) {
        double value = metric_of(metric, winner->problem, &tuning->trials.rows[i].trial).value;
        best.value = best.lower_is_better ? fmin(best.value, value) : fmax(best.value, value);
    }
    return best;
}

static bool add_heatmap(Chart *chart, const BenchmarkGroup *benchmark, const SelectedResult *selected,
                        const PlotOptions *options) {
    Tuning tuning = tuning_of(chart->arena, selection_trials(chart->arena, selected));
    const TuningAxis *x, *y;
    if (text_equal(selected->absence, "skipped") || !choose_axes(&tuning, options, &x, &y))
        return false;
    Panel *panel = plot_add_result_panel(chart, selected, benchmark);
    const char *source = chart_add_source(chart, selected);
    Heatmap map = {.chart = chart,
                   .panel = panel,
                   .metric = options->metric,
                   .best = best_rate(&tuning, options->metric)};
    map.cells = chart_add_layer(chart, panel, LAYER_CELLS, (DrawStyle){}, source);
    map.frame =
        chart_add_layer(chart, panel, LAYER_CELL_FRAMES, (DrawStyle){.colour = WINNER_COLOUR}, source);
    map.values = chart_add_layer(chart, panel, LAYER_CELL_TEXTS, (DrawStyle){}, source);
    map.signs = chart_add_layer(chart, panel, LAYER_CELL_SIGNS, (DrawStyle){}, source);
    panel->subtitle = arena_format(chart->arena, "%s (%s)", panel->subtitle,
                                   rounding_scale_unit(map.best, map.best.value).unit);
    panel->x.title = tuning_title(x);
    panel->y.title = tuning_title(y);
    panel->row_pt = y->values.count > 16 ? 9.4 : 13;
    for (size_t column = 0; column < x->values.count; column++)
        chart_add_tick(chart, &panel->x, (Tick){.label = x->values.items[column]});
    const HeatmapCell *cell = make_cells(chart->arena, &tuning, x, y);
    for (size_t row = 0; row < y->values.count; row++) {
        chart_add_tick(chart, &panel->y, (Tick){.label = y->values.items[row]});
        for (size_t column = 0; column < x->values.count; column++)
            add_cell(&map, cell++, (double)column, (double)row);
    }
    chart->least_panel_pt =
        fmax(chart->least_panel_pt, fmax(PLOT_PANEL_PT, 50 + 23 * (double)x->values.count));
    if (tuning.axis_count > 2)
        chart_add_note(chart, "A cell is the best over the other axes.");
    return true;
}

/* Draws the featured size. If too little was tried there, as after a short budget, it draws the last other
 * size that has two axes. */
static bool add_device_heatmap(Chart *chart, const BenchmarkGroup *benchmark, const DeviceColumn *column,
                               const PlotOptions *options) {
    const SelectedResult *featured = selection_featured(benchmark, column);
    bool is_added = featured && add_heatmap(chart, benchmark, featured, options);
    for (size_t i = benchmark->count; i-- > 0 && !is_added;)
        if (benchmark->results[i].column == column && &benchmark->results[i] != featured)
            is_added = add_heatmap(chart, benchmark, &benchmark->results[i], options);
    return is_added;
}

void plot_heatmap(Chart *chart, const Selection *selection, const PlotOptions *options) {
    size_t drawn = 0;
    chart_add_note(chart, "Framed: the winner. ×: a configuration failed. –: skipped. Blank: not tried.");
    for (size_t i = 0; i < selection->benchmark_count && plot_takes_more(options, drawn); i++) {
        bool has_map = false;
        for (size_t j = 0; j < selection->column_count; j++)
            has_map |=
                add_device_heatmap(chart, &selection->benchmark_groups[i], &selection->columns[j], options);
        drawn += has_map;
    }
    for (int percent = 40; percent <= 100; percent += 20)
        chart_add_legend_entry(
            chart, LEGEND_SWATCH, (DrawStyle){.colour = colour_of_share(percent / 100.0)},
            arena_format(chart->arena, "%d%%%s", percent, percent == 100 ? " of the best" : ""));
    chart->prefers_wide = chart->panel_count > 1;
}
