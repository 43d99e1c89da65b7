#include "report/plot/plot_history.h"

#include <math.h>

#include "model/settings.h"
#include "query/history.h"
#include "store/past_results.h"
#include "store/runs.h"

static constexpr size_t MOST_MARKS = 40;   /* a longer series is a line without marks */
static constexpr size_t MOST_POINTS = 600; /* a longer series is thinned out */
static constexpr size_t ENOUGH_PANELS = 6; /* no further benchmark is added, unless the user named it */
static constexpr size_t MOST_CHANGES_MARKED = 12;

static Rate rate_at(const PastSeries *series, size_t index) {
    return metric_of(series->metric, &series->items[index].problem, &series->items[index].winner);
}

/* Whether the driver, or else the kernel source, differs from that of the run before `past`. */
static bool is_change(const PastResult *past, bool of_driver) {
    return of_driver ? !text_equal(past[-1].driver, past->driver)
                     : !text_equal(past[-1].problem.source_hash, past->problem.source_hash);
}

static void mark_driver_or_source_changes(Chart *chart, Panel *panel, const PastSeries *series,
                                          bool of_driver) {
    DrawStyle style = {.colour = COLOUR_GREY, .dash = of_driver ? 0 : 2};
    size_t count = 0;
    for (size_t i = 1; i < series->count; i++)
        count += is_change(&series->items[i], of_driver);
    if (!count || count > MOST_CHANGES_MARKED)
        return;
    Layer *layer = chart_add_layer(chart, panel, LAYER_VERTICAL_LINES, style,
                                   of_driver ? "new driver" : "new kernel source");
    for (const PastResult *past = series->items + 1; past < series->items + series->count; past++)
        if (is_change(past, of_driver))
            chart_add_point(chart, panel, layer,
                            (ChartPoint){round(past->time_s), NAN,
                                         .comment = of_driver ? past->driver : past->problem.source_hash});
    chart_add_note(chart, of_driver ? "A solid upright line marks a new driver."
                                    : "A dotted upright line marks a new kernel source.");
}

/* The panels of a figure, and the figures of a report, share a few histories. Each is replayed only once, and
 * then kept until the process ends. */
static const History *replay_history_until(Store *store, const PastResult *last) {
    static Arena arena;
    static struct Replay {
        const char *run_uuid;
        const History *history;
    } *replays;
    static size_t count;
    for (size_t i = 0; i < count; i++)
        if (text_equal(replays[i].run_uuid, last->run_uuid))
            return replays[i].history;
    const RunRecord *run = store_find_run(store, &arena, last->run_uuid);
    const History *history = history_replay(store, &arena, run);
    *ARENA_PUSH(&arena, replays, count) = (struct Replay){run->uuid, history};
    return history;
}

static bool is_level_change_of(const Change *change, const Result *result) {
    const Workload *workload = change->workload;
    return change->kind < CHANGE_DRIVER && text_equal(change->device_id, result->device->device_id) &&
           (!workload || (text_equal(workload->suite, result->problem->suite) &&
                          text_equal(workload->benchmark, result->problem->benchmark)));
}

static void mark_level_changes(Chart *chart, Panel *panel, const SelectedResult *selected,
                               const PastSeries *series) {
    const History *history = replay_history_until(selected->column->store, &series->items[series->count - 1]);
    Layer *layer = nullptr;
    for (size_t i = 0; i < history->change_count; i++) {
        const Change *change = &history->changes[i];
        if (!is_level_change_of(change, &selected->result) ||
            (change->workload && !text_equal(change->workload->size, series->size)))
            continue;
        for (const PastResult *past = series->items; past < series->items + series->count; past++) {
            if (past->run != change->run->id)
                continue;
            if (!layer) {
                layer = chart_add_layer(chart, panel, LAYER_VERTICAL_LINES,
                                        (DrawStyle){.colour = COLOUR_RED, .dash = 1}, "change of level");
                chart_add_note(
                    chart,
                    "A dashed upright line marks a change that clsweep check found, or its acceptance.");
            }
            chart_add_point(
                chart, panel, layer,
                (ChartPoint){round(past->time_s), NAN, .comment = change_kind_name(change->kind)});
        }
    }
}

static ChartPoint point_at(const PastSeries *series, size_t index, const char *unit) {
    Rate rate = rate_at(series, index);
    if (!text_equal(rate.unit, unit) || !(rate.value > 0))
        rate.value = rate.low = NAN;
    return (ChartPoint){round(series->items[index].time_s), rate.value, rate.low, .high = rate.high};
}

/* Of the runs from `first` to before `end`, adds only those that give the curve its outline: the lowest, the
 * highest, the first without a rate, and the two ends of the series. */
static void add_bucket(Chart *chart, Panel *panel, Layer *layer, const PastSeries *series, const char *unit,
                       size_t first, size_t end) {
    size_t lowest = end, highest = end, first_gap = end;
    double least = INFINITY, most = 0;
    for (size_t i = first; i < end; i++) {
        double value = point_at(series, i, unit).y;
        lowest = value < least ? i : lowest;
        highest = value > most ? i : highest;
        first_gap = isnan(value) && first_gap == end ? i : first_gap;
        least = fmin(least, value);
        most = fmax(most, value);
    }
    for (size_t i = first; i < end; i++) {
        if (i != lowest && i != highest && i != first_gap && i != 0 && i != series->count - 1)
            continue;
        const PastResult *past = &series->items[i];
        ChartPoint point = point_at(series, i, unit);
        point.comment = arena_format(chart->arena, "%s, run %lld (%s)", past->started_at,
                                     (long long)past->run, past->run_uuid);
        chart_add_point(chart, panel, layer, point);
    }
}

static void add_points(Chart *chart, Panel *panel, const DeviceColumn *column, const PastSeries *series,
                       const char *unit) {
    Layer *layer = chart_add_layer(chart, panel, series->count > MOST_MARKS ? LAYER_TREND : LAYER_CURVE,
                                   chart_device_style(column), panel->subtitle);
    size_t count = series->count, bucket_size = count > MOST_POINTS ? 2 * count / MOST_POINTS + 1 : 1;
    for (size_t first = 0; first < count; first += bucket_size)
        add_bucket(chart, panel, layer, series, unit, first,
                   first + bucket_size < count ? first + bucket_size : count);
    if (bucket_size > 1)
        chart_add_note(chart,
                       "Where runs lie too close to tell apart, the fastest and the slowest are drawn.");
}

static void add_panel(Chart *chart, const Filter *filter, const BenchmarkGroup *benchmark,
                      const SelectedResult *selected, const PlotOptions *options) {
    const DeviceColumn *column = selected->column;
    PastSeries series =
        store_past_series(column->store, chart->arena, &selected->result,
                          filter->labels.count || filter->runs.count ? selected->result.run->label : nullptr,
                          filter->sizes.count ? selected->result.problem->size : nullptr);
    series.metric = options->metric;
    size_t end = series.count;
    while (end && !(rate_at(&series, end - 1).value > 0))
        end--;
    if (!end)
        return;
    Rate latest = rate_at(&series, end - 1);
    SelectedResult shown = *selected;
    shown.size_text = selection_size_text(chart->arena, settings_from_json(chart->arena, series.size));
    Panel *panel = plot_add_result_panel(chart, &shown, benchmark);
    if (*series.label)
        panel->subtitle = arena_format(chart->arena, "%s, %s", panel->subtitle, series.label);
    panel->x.scale = SCALE_DATES;
    const PastResult *first = series.items, *last = &series.items[series.count - 1];
    panel->x.title = arena_format(chart->arena, "%s (UTC), from %.10s",
                                  last->time_s - first->time_s > 86400 ? "Date" : "Time", first->started_at);
    chart_add_source(chart, selected);
    mark_driver_or_source_changes(chart, panel, &series, true);
    mark_driver_or_source_changes(chart, panel, &series, false);
    mark_level_changes(chart, panel, selected, &series);
    add_points(chart, panel, column, &series, latest.unit);
    plot_finish_rate_axis(chart, panel, options, latest.unit);
    if (panel->y.scale == SCALE_FROM_ZERO && panel->y.low > panel->y.high / 2) {
        /* This range is narrow enough to show a change, and wide enough that noise does not look like one. */
        panel->y.scale = SCALE_LINEAR;
        panel->y.low *= 0.93;
        panel->y.high *= 1.05;
    }
}

void plot_history(Chart *chart, const Selection *selection, const PlotOptions *options) {
    size_t drawn = 0;
    for (size_t i = 0; i < selection->benchmark_count && plot_takes_more(options, drawn); i++) {
        if (options->most_benchmarks && chart->panel_count >= ENOUGH_PANELS)
            break;
        size_t before = chart->panel_count;
        for (size_t j = 0; j < selection->column_count; j++) {
            const SelectedResult *selected =
                selection_featured(&selection->benchmark_groups[i], &selection->columns[j]);
            if (selected && !selected->column->is_reference)
                add_panel(chart, selection->filter, &selection->benchmark_groups[i], selected, options);
        }
        drawn += chart->panel_count > before;
    }
}
