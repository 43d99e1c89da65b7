/* Devices side by side: their winners' figures, and how those winners' samples are spread. */
#include <math.h>

#include "stats/summary.h"

#include "query/side_by_side.h"
#include "report/plot/ranks.h"

static Rank *add_rank(Ranks *ranks, Chart *chart, const SideBySideRow *line, const char *axis_title) {
    Rank *rank = ranks_add(ranks, chart->arena, line->benchmark_group->name, axis_title);
    rank->size = line->has_one_size ? line->first->size_text : nullptr;
    for (size_t i = 0; i < ranks->series_count; i++) {
        const SelectedResult *entry = line->entries[i];
        if (entry)
            rank->scores[i] =
                (Score){.absence = entry->absence,
                        .size = line->has_one_size || entry->absence ? nullptr : side_by_side_size(entry),
                        .comment = chart_cite(chart, entry)};
    }
    return rank;
}

static void set_value(Score *score, Arena *arena, Rate rate, const char *after) {
    score->value = rate.value;
    score->low = rate.low;
    score->high = rate.high;
    score->shown = arena_format(arena, "%s%s", side_by_side_brief(arena, rate), after);
}

/* All times share one axis, in the unit that suits the shortest. */
static double shortest_time_ns(const SideBySide *lineup, size_t column_count) {
    double shortest_ns = NAN;
    for (const SideBySideRow *line = lineup->lines; line && line < lineup->lines + lineup->count; line++)
        for (size_t i = 0; i < column_count; i++)
            if (line->entries[i] && line->first->result.problem->headline == HEADLINE_TIME)
                shortest_ns = fmin(shortest_ns, line->entries[i]->rate.value);
    return shortest_ns;
}

static void add_absolute(Ranks *ranks, Chart *chart, const SideBySideRow *line, double shortest_ns) {
    Rate unit = side_by_side_in_handy_unit(line->first->rate, shortest_ns);
    Rank *rank = add_rank(ranks, chart, line,
                          arena_format(chart->arena, "%s%s", plot_title_of(chart->arena, unit.unit),
                                       unit.lower_is_better ? ", lower is better" : ""));
    for (size_t i = 0; i < ranks->series_count; i++)
        if (!rank->scores[i].absence)
            set_value(&rank->scores[i], chart->arena,
                      side_by_side_in_handy_unit(line->entries[i]->rate, shortest_ns), "");
}

static void add_relative(Ranks *ranks, Chart *chart, const SideBySideRow *line, size_t baseline_place) {
    const SelectedResult *baseline = line->entries[baseline_place];
    Rank *rank = add_rank(ranks, chart, line, "Speed relative to the baseline (×)");
    for (size_t i = 0; i < ranks->series_count; i++) {
        Score *score = &rank->scores[i];
        if (!score->absence && (!baseline || baseline->absence))
            score->absence = "no baseline";
        if (!score->absence)
            set_value(score, chart->arena, side_by_side_ratio(line->entries[i], baseline), "×");
    }
}

void plot_compare(Chart *chart, const Selection *selection, const PlotOptions *options) {
    const DeviceColumn *baseline =
        options->baseline ? selection_find_column(selection, options->baseline) : nullptr;
    SideBySide lineup = side_by_side_of(selection);
    Ranks ranks = ranks_of_devices(selection);
    double shortest_ns = shortest_time_ns(&lineup, selection->column_count);
    for (const SideBySideRow *line = lineup.lines; line && line < lineup.lines + lineup.count; line++) {
        if (baseline)
            add_relative(&ranks, chart, line, (size_t)(baseline - selection->columns));
        else
            add_absolute(&ranks, chart, line, shortest_ns);
    }
    if (baseline) {
        ranks.marked_value = 1;
        chart_add_note(chart, arena_format(chart->arena, "Baseline: %s.", baseline->name));
    }
    ranks_draw(chart, &ranks, options);
}

static bool add_samples(Score *score, Arena *arena, const SelectedResult *entry) {
    LaunchTimes times = survey_launch_times(entry->column->store, arena, entry->result.trial.id);
    if (!times.count) {
        score->absence = "no samples";
        return false;
    }
    double median_ns = summary_of(times.times_ns, times.count).median_ns;
    for (size_t i = 0; i < times.count; i++)
        times.times_ns[i] /= median_ns;
    score->value = 1;
    score->spread = times;
    Rate median = side_by_side_in_handy_unit((Rate){entry->result.trial.median_ns, NAN, NAN, "ns", true},
                                             entry->result.trial.median_ns);
    score->shown =
        arena_format(arena, "%s %s, N=%zu", side_by_side_brief(arena, median), median.unit, times.count);
    return true;
}

void plot_distribution(Chart *chart, const Selection *selection, const PlotOptions *options) {
    SideBySide lineup = side_by_side_of(selection);
    Ranks ranks = ranks_of_devices(selection);
    for (const SideBySideRow *line = lineup.lines;
         line && line < lineup.lines + lineup.count && plot_takes_more(options, ranks.count); line++) {
        if (options->most_benchmarks && ranks.count &&
            (ranks.count + 1) * (ranks.series_count + 1) > RANKS_MOST_ROWS)
            break;
        for (size_t i = 0; i < ranks.series_count; i++) /* these come without samples */
            if (selection->columns[i].is_reference || !selection->columns[i].device_run->is_by_clsweep)
                line->entries[i] = nullptr;
        Rank *rank = add_rank(&ranks, chart, line, "Time over its median");
        bool has_samples = false;
        for (size_t i = 0; i < ranks.series_count; i++)
            has_samples |=
                !rank->scores[i].absence && add_samples(&rank->scores[i], chart->arena, line->entries[i]);
        ranks.count -= !has_samples;
    }
    chart_add_note(
        chart,
        "Dots are the winner's samples, boxes their quartiles; on the right, their median and number N.");
    ranks_draw(chart, &ranks, options);
}
