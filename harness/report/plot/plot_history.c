/* Winners over time. Each series has a panel of its own, since an axis that held two devices would hide a
 * change of a few percent. */
#include <math.h>

#include "model/settings.h"
#include "query/history.h"
#include "report/plot/plot.h"
#include "store/read.h"

enum { MOST_MARKS = 40, MOST_POINTS = 600, ENOUGH_PANELS = 6, MOST_CHANGES_MARKED = 12 };

static Rate rate_at(const PastSeries *series, size_t index) {
    return rate_of(&series->items[index].problem, &series->items[index].winner);
}

static bool is_change(const PastResult *past, bool of_driver) {
    return of_driver ? !text_equal(past[-1].driver, past->driver)
                     : !text_equal(past[-1].problem.source_hash, past->problem.source_hash);
}

static void add_changes(Chart *chart, Panel *panel, const PastSeries *series, bool of_driver) {
    Pen pen = {.colour = FAINT_INK, .dash = of_driver ? 0 : 2};
    size_t count = 0;
    for (size_t i = 1; i < series->count; i++)
        count += is_change(&series->items[i], of_driver);
    if (!count || count > MOST_CHANGES_MARKED)
        return;
    Layer *layer =
        chart_add_layer(chart, panel, LAYER_MOMENTS, pen, of_driver ? "new driver" : "new kernel source");
    for (const PastResult *past = series->items + 1; past < series->items + series->count; past++)
        if (is_change(past, of_driver))
            chart_add_point(chart, panel, layer,
                            (ChartPoint){round(past->time_s), NAN,
                                         .comment = of_driver ? past->driver : past->problem.source_hash});
    chart_add_note(chart, of_driver ? "A solid upright line marks a new driver."
                                    : "A dotted upright line marks a new kernel source.");
}

/* The panels of a figure, and the figures of a report, share a few histories. Each is replayed once. */
static const History *history_until(Store *store, const PastResult *last) {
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

static bool is_verdict_on(const Change *change, const Result *result) {
    const Workload *workload = change->workload;
    return change->kind < CHANGE_DRIVER && text_equal(change->device_id, result->device->device_id) &&
           (!workload || (text_equal(workload->suite, result->problem->suite) &&
                          text_equal(workload->benchmark, result->problem->benchmark)));
}

static void add_verdicts(Chart *chart, Panel *panel, const SelectedResult *entry, const PastSeries *series) {
    const History *history = history_until(entry->column->store, &series->items[series->count - 1]);
    Layer *layer = nullptr;
    for (size_t i = 0; i < history->change_count; i++) {
        const Change *change = &history->changes[i];
        if (!is_verdict_on(change, &entry->result) ||
            (change->workload && !text_equal(change->workload->size, series->size)))
            continue;
        for (const PastResult *past = series->items; past < series->items + series->count; past++) {
            if (past->run != change->run->id)
                continue;
            if (!layer) {
                layer = chart_add_layer(chart, panel, LAYER_MOMENTS, (Pen){.colour = ALARM_INK, .dash = 1},
                                        "change of level");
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

/* Of the runs from `first` to `end`, those that give the curve its outline: the lowest, the highest, the
 * first without a figure, and the series' own ends. */
static void add_stretch(Chart *chart, Panel *panel, Layer *layer, const PastSeries *series, const char *unit,
                        size_t first, size_t end) {
    size_t lowest = end, highest = end, gap = end;
    double least = INFINITY, most = 0;
    for (size_t i = first; i < end; i++) {
        double value = point_at(series, i, unit).y;
        lowest = value < least ? i : lowest;
        highest = value > most ? i : highest;
        gap = isnan(value) && gap == end ? i : gap;
        least = fmin(least, value);
        most = fmax(most, value);
    }
    for (size_t i = first; i < end; i++) {
        if (i != lowest && i != highest && i != gap && i != 0 && i != series->count - 1)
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
                                   chart_pen(column), panel->subtitle);
    size_t count = series->count, stretch = count > MOST_POINTS ? 2 * count / MOST_POINTS + 1 : 1;
    for (size_t first = 0; first < count; first += stretch)
        add_stretch(chart, panel, layer, series, unit, first,
                    first + stretch < count ? first + stretch : count);
    if (stretch > 1)
        chart_add_note(chart,
                       "Where runs lie too close to tell apart, the fastest and the slowest are drawn.");
}

static void add_panel(Chart *chart, const Filter *filter, const BenchmarkGroup *benchmark_group,
                      const SelectedResult *entry, const PlotOptions *options) {
    const DeviceColumn *column = entry->column;
    PastSeries series =
        survey_series(column->store, chart->arena, &entry->result,
                      filter->labels.count || filter->runs.count ? entry->result.run->label : nullptr,
                      filter->sizes.count ? entry->result.problem->size : nullptr);
    size_t end = series.count;
    while (end && !(rate_at(&series, end - 1).value > 0))
        end--;
    if (!end)
        return;
    Rate latest = rate_at(&series, end - 1);
    SelectedResult shown = *entry;
    shown.size_text = selection_size_text(chart->arena, settings_from_json(chart->arena, series.size));
    Panel *panel = plot_add_entry_panel(chart, &shown, benchmark_group);
    if (*series.label)
        panel->subtitle = arena_format(chart->arena, "%s, %s", panel->subtitle, series.label);
    panel->x.scale = SCALE_DATES;
    const PastResult *first = series.items, *last = &series.items[series.count - 1];
    panel->x.title = arena_format(chart->arena, "%s (UTC), from %.10s",
                                  last->time_s - first->time_s > 86400 ? "Date" : "Time", first->started_at);
    chart_cite(chart, entry);
    add_changes(chart, panel, &series, true);
    add_changes(chart, panel, &series, false);
    add_verdicts(chart, panel, entry, &series);
    add_points(chart, panel, column, &series, latest.unit);
    plot_finish_rates(chart, panel, options, latest.unit);
    if (panel->y.scale == SCALE_FROM_ZERO && panel->y.low > panel->y.high / 2) {
        /* Near enough to see a change, and far enough that noise looks like none. */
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
            const SelectedResult *entry =
                selection_featured(&selection->benchmark_groups[i], &selection->columns[j]);
            if (entry && !entry->column->is_reference)
                add_panel(chart, selection->filter, &selection->benchmark_groups[i], entry, options);
        }
        drawn += chart->panel_count > before;
    }
}
