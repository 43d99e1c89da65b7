/* Pennycook's metric for three codes of each benchmark: its baseline, the one configuration that travels
 * best, and each device's own winner. */
#include <math.h>

#include "analysis/portability.h"
#include "report/choice/lineup.h"
#include "report/plot/ranks.h"
#include "report/summary/overview.h"

enum { BASELINE, BEST_SINGLE, TUNED, CODE_COUNT };

/* One benchmark on the devices of the set. */
typedef struct {
    const Entry **entries;
    Results *trials;
    double *efficiencies;
    size_t count;
} Field;

/* Application efficiency: the device's best time over this one's. NULL was never tried. */
static double efficiency_of(const Entry *entry, const Result *trial) {
    if (!trial || trial->trial.status == STATUS_BAD_TIMER)
        return NAN;
    double efficiency = entry->result.trial.median_ns / trial->trial.median_ns;
    return !status_has_time(trial->trial.status) ? 0 : efficiency > 1 ? 1 : efficiency;
}

/* The trial with `like`'s configuration; with NULL, the baseline. */
static const Result *find_trial(Results trials, const TrialRecord *like) {
    for (const Result *row = trials.rows; row && row < trials.rows + trials.count; row++)
        if (like ? text_equal(row->trial.local_size, like->local_size) &&
                       text_equal(row->trial.config, like->config)
                 : row->trial.is_baseline)
            return row;
    return NULL;
}

static double portability_of_code(const Field *field, const TrialRecord *like) {
    for (size_t i = 0; i < field->count; i++)
        field->efficiencies[i] = efficiency_of(field->entries[i], find_trial(field->trials[i], like));
    return portability_of(field->efficiencies, field->count);
}

/* Architectural efficiency, since a winner's application efficiency is 1 by definition. */
static double portability_of_winners(const Field *field) {
    for (size_t i = 0; i < field->count; i++) {
        const Entry *entry = field->entries[i];
        double share = roofline_share(store_roofline(entry->subject->store, &entry->result),
                                      entry->result.problem, entry->result.trial.median_ns);
        field->efficiencies[i] = efficiency_of(entry, &entry->result) == 0 ? 0 : share > 1 ? 1 : share;
    }
    return portability_of(field->efficiencies, field->count);
}

static Score score_of(Arena *arena, double portability, const char *comment, const char *why_unknown) {
    return (Score){
        .value = 100 * portability,
        .shown = arena_format(arena, "%.*f%%", portability > 0 && portability < 0.0095, 100 * portability),
        .absence = isnan(portability) ? why_unknown : NULL,
        .comment = comment};
}

static void set_scores(Rank *rank, Arena *arena, const Field *field) {
    double best = NAN;
    const char *comment = rank->name;
    for (const Result *row = field->trials[0].rows; row < field->trials[0].rows + field->trials[0].count;
         row++) {
        double portability = portability_of_code(field, &row->trial);
        if (portability > best || (isnan(best) && !isnan(portability))) {
            best = portability;
            comment = arena_format(arena, "%s %s", rank->name,
                                   overview_config(field->entries[0]->subject->store, arena, &row->trial));
        }
    }
    bool runs_everywhere = true;
    for (size_t i = 0; i < field->count; i++)
        runs_everywhere &= efficiency_of(field->entries[i], &field->entries[i]->result) != 0;
    /* That the configurations which the searches share all fail says nothing of the others. */
    rank->scores[BEST_SINGLE] = score_of(arena,
                                         !runs_everywhere ? 0
                                         : best > 0       ? best
                                                          : (double)NAN,
                                         comment, "none tried on all");
    rank->scores[BASELINE] = score_of(arena, runs_everywhere ? portability_of_code(field, NULL) : 0,
                                      rank->name, "not measured on all");
    rank->scores[TUNED] = score_of(arena, portability_of_winners(field), rank->name, "no roofline");
}

static bool is_in_set(const Selection *selection, const Subject *subject) {
    return subject->visit->is_by_clsweep && selection_shows(selection, subject);
}

static void add_line(Ranks *ranks, Chart *chart, const Selection *selection, const Line *line) {
    Arena *arena = chart->arena;
    size_t most = selection->subject_count, missing = 0;
    Field field = {ARENA_NEW(arena, const Entry *, most), ARENA_NEW(arena, Results, most),
                   ARENA_NEW(arena, double, most), 0};
    for (size_t i = 0; i < most; i++) {
        if (!is_in_set(selection, &selection->subjects[i]))
            continue;
        missing += !line->entries[i];
        if (line->entries[i]) {
            chart_cite(chart, line->entries[i]);
            field.entries[field.count] = line->entries[i];
            field.trials[field.count++] = selection_trials(arena, line->entries[i]);
        }
    }
    if (!field.count)
        return;
    Rank *rank = ranks_add(ranks, arena, line->topic->name, "Performance portability (%)");
    rank->size = line->has_one_size ? line->first->size_text : NULL;
    for (size_t i = 0; i < CODE_COUNT && missing; i++)
        rank->scores[i].absence = "not measured on all";
    if (!missing)
        set_scores(rank, arena, &field);
}

void plot_portability(Chart *chart, const Selection *selection, const PlotOptions *options) {
    Series series[CODE_COUNT] = {{"baseline / winner", chart_plain_pen(BASELINE)},
                                 {"best single / winner", chart_plain_pen(BEST_SINGLE)},
                                 {"winner / roofline", chart_plain_pen(TUNED)}};
    Ranks ranks = {.series = series, .series_count = CODE_COUNT, .marked_value = 100};
    Text names = {0};
    size_t devices = 0;
    for (size_t i = 0; i < selection->subject_count; i++)
        if (is_in_set(selection, &selection->subjects[i]))
            text_add(&names, "%s%s", devices++ ? "; " : "", selection->subjects[i].name);
    chart_add_note(
        chart,
        arena_format(
            chart->arena,
            "Pennycook's metric: the harmonic mean of each ratio of speeds on %s. Best single is the one "
            "configuration that does best on them all. 0%%: does not run on one.",
            text_finish(&names, chart->arena)));
    Lineup lineup = lineup_of(selection);
    for (size_t i = 0; i < lineup.count && devices > 1; i++)
        add_line(&ranks, chart, selection, &lineup.lines[i]);
    PlotOptions linear = *options;
    linear.scale = PLOT_SCALE_LINEAR;
    ranks_draw(chart, &ranks, &linear);
}
