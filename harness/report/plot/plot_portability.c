/* Pennycook's metric for three codes of each benchmark: its baseline, the one configuration that travels
 * best, and each device's own winner. */
#include <math.h>

#include "query/ranking.h"
#include "query/side_by_side.h"
#include "report/plot/ranks.h"
#include "report/text/describe.h"
#include "stats/portability.h"

enum { BASELINE, BEST_SINGLE, TUNED, CODE_COUNT };

static double portability_of_baselines(Arena *arena, const Ranking *ranking) {
    double *efficiencies = ARENA_NEW(arena, double, ranking->race_count);
    for (size_t i = 0; i < ranking->race_count; i++) {
        Results trials = ranking->races[i].trials;
        const Result *baseline = nullptr;
        for (size_t j = 0; j < trials.count && !baseline; j++)
            baseline = trials.rows[j].trial.is_baseline ? &trials.rows[j] : nullptr;
        efficiencies[i] = ranking_efficiency(&ranking->races[i], baseline);
    }
    return portability_of(efficiencies, ranking->race_count);
}

/* Architectural efficiency, since a winner's application efficiency is 1 by definition. */
static double portability_of_winners(const Selection *selection, SelectedResults field) {
    double *efficiencies = ARENA_NEW(selection->arena, double, field.count);
    for (size_t i = 0; i < field.count; i++) {
        const Result *winner = &field.items[i]->result;
        double share = roofline_share(selection_roofline(selection, field.items[i], winner->problem->roof),
                                      winner->problem, winner->trial.median_ns);
        efficiencies[i] = share > 1 ? 1 : share;
    }
    return portability_of(efficiencies, field.count);
}

static Score score_of(Arena *arena, double portability, const char *comment, const char *why_unknown) {
    return (Score){
        .value = 100 * portability,
        .shown = arena_format(arena, "%.*f%%", portability > 0 && portability < 0.0095, 100 * portability),
        .absence = isnan(portability) ? why_unknown : nullptr,
        .comment = comment};
}

static Rankings ranking_of_field(Arena *arena, SelectedResults field) {
    Results all = {};
    for (size_t i = 0; i < field.count; i++) {
        Results own = selection_trials(arena, field.items[i]);
        for (size_t j = 0; j < own.count; j++)
            *ARENA_PUSH(arena, all.rows, all.count) = own.rows[j];
    }
    return ranking_of(arena, all);
}

static bool fails_somewhere(SelectedResults field) {
    for (size_t i = 0; i < field.count; i++) {
        Status status = field.items[i]->result.trial.status;
        if (!status_has_time(status) && status != STATUS_BAD_TIMER)
            return true;
    }
    return false;
}

/* `field` is one benchmark on those of the set's `set_size` devices that have it. */
static void set_scores(Rank *rank, const Selection *selection, SelectedResults field, size_t set_size) {
    Arena *arena = selection->arena;
    Rankings list = ranking_of_field(arena, field);
    if (!list.count || list.items->race_count < set_size) {
        for (size_t i = 0; i < CODE_COUNT; i++)
            rank->scores[i] =
                score_of(arena, field.count == set_size && fails_somewhere(field) ? 0 : (double)NAN,
                         rank->name, "not measured on all");
        return;
    }
    const Ranking *ranking = list.items;
    size_t row = compromise_best(ranking->table);
    /* That the configurations which the searches share all fail says nothing of the others. */
    rank->scores[BEST_SINGLE] =
        row == ranking->table.row_count
            ? score_of(arena, NAN, rank->name, "none tried on all")
            : score_of(
                  arena, portability_of(ranking->table.cells + row * set_size, set_size),
                  arena_format(arena, "%s %s", rank->name, describe_config(arena, ranking->configs[row])),
                  nullptr);
    rank->scores[BASELINE] =
        score_of(arena, portability_of_baselines(arena, ranking), rank->name, "not measured on all");
    rank->scores[TUNED] =
        score_of(arena, portability_of_winners(selection, field), rank->name, "no roofline");
}

static bool is_in_set(const Selection *selection, const DeviceColumn *column) {
    return column->device_run->is_by_clsweep && selection_shows(selection, column);
}

static void add_line(Ranks *ranks, Chart *chart, const Selection *selection, const SideBySideRow *line,
                     size_t set_size) {
    SelectedResults field = {};
    for (size_t i = 0; i < selection->column_count; i++) {
        if (line->entries[i] && is_in_set(selection, &selection->columns[i])) {
            chart_cite(chart, line->entries[i]);
            *ARENA_PUSH(chart->arena, field.items, field.count) = line->entries[i];
        }
    }
    if (!field.count)
        return;
    Rank *rank = ranks_add(ranks, chart->arena, line->benchmark_group->name, "Performance portability (%)");
    rank->size = line->has_one_size ? line->first->size_text : nullptr;
    set_scores(rank, selection, field, set_size);
}

void plot_portability(Chart *chart, const Selection *selection, const PlotOptions *options) {
    Series series[CODE_COUNT] = {{"baseline / winner", chart_plain_pen(BASELINE)},
                                 {"best single / winner", chart_plain_pen(BEST_SINGLE)},
                                 {"winner / roofline", chart_plain_pen(TUNED)}};
    Ranks ranks = {.series = series, .series_count = CODE_COUNT, .marked_value = 100};
    Text names = {};
    size_t devices = 0;
    for (size_t i = 0; i < selection->column_count; i++)
        if (is_in_set(selection, &selection->columns[i]))
            text_add(&names, "%s%s", devices++ ? "; " : "", selection->columns[i].name);
    chart_add_note(
        chart,
        arena_format(
            chart->arena,
            "Pennycook's metric: the harmonic mean of each ratio of speeds on %s. Best single is the one "
            "configuration that does best on them all. 0%%: does not run on one.",
            text_finish(&names, chart->arena)));
    SideBySide lineup = side_by_side_of(selection);
    for (size_t i = 0; i < lineup.count && devices > 1; i++)
        add_line(&ranks, chart, selection, &lineup.lines[i], devices);
    PlotOptions linear = *options;
    linear.scale = PLOT_SCALE_LINEAR;
    ranks_draw(chart, &ranks, &linear);
}
