/* Rate against the work of each work-item: a panel for each device, a curve for each setting of the switches.
 */
#include <math.h>
#include <stdlib.h>

#include "model/settings.h"
#include "query/tuning.h"
#include "report/plot/plot.h"

enum { MOST_SWITCHES = 2 };

/* The axes that take two values. */
typedef struct {
    const TuningAxis *axes[MOST_SWITCHES];
    size_t count;
} Switches;

static Switches switches_of(const Tuning *tuning, const TuningAxis *x) {
    Switches switches = {};
    for (const TuningAxis *axis = tuning->axes; axis && axis < tuning->axes + tuning->axis_count; axis++)
        if (axis != x && axis->values.count == 2 && !text_equal(axis->name, LOCAL_SIZE) &&
            switches.count < MOST_SWITCHES)
            switches.axes[switches.count++] = axis;
    return switches;
}

/* Bit i of a curve's number is its place along switch i. */
static const char *name_of_curve(Arena *arena, const Switches *switches, size_t curve) {
    Text name = {};
    for (size_t i = 0; i < switches->count; i++)
        text_add(&name, "%s%s=%s", i ? " " : "", switches->axes[i]->name,
                 switches->axes[i]->values.items[curve >> i & 1]);
    return text_finish(&name, arena);
}

/* The best trial of each curve at each place along x; nullptr where there is none. */
static const Result **bests_of(Arena *arena, const Tuning *tuning, const Switches *switches,
                               const TuningAxis *x) {
    const Result **bests = ARENA_NEW(arena, const Result *, x->values.count << switches->count);
    for (size_t trial = 0; trial < tuning->trials.count; trial++) {
        size_t curve = 0;
        for (size_t i = 0; i < switches->count; i++)
            curve |= switches->axes[i]->places[trial] << i;
        const Result **best = &bests[curve * x->values.count + x->places[trial]];
        if (tuning_prefers(&tuning->trials.rows[trial], *best))
            *best = &tuning->trials.rows[trial];
    }
    return bests;
}

/* The device keeps its colour; a curve keeps its shape and dashes from panel to panel. */
static Pen pen_of_curve(Chart *chart, const SelectedResult *entry, Strings *curves, const char *name) {
    Pen pen = chart_pen(entry->column);
    if (*name) {
        pen.shape = pen.dash = strings_add_distinct(chart->arena, curves, name);
        chart_add_key(chart, KEY_CURVE, (Pen){FAINT_INK, pen.shape, pen.dash, false}, name);
    }
    return pen;
}

static bool add_panel(Chart *chart, const BenchmarkGroup *benchmark_group, const SelectedResult *entry,
                      const PlotOptions *options, Strings *curves) {
    Tuning tuning = tuning_of(chart->arena, selection_trials(chart->arena, entry));
    const TuningAxis *x = options->x ? tuning_axis(&tuning, options->x) : tuning_unroll_axis(&tuning);
    if (!x || entry->absence)
        return false;
    Panel *panel = plot_add_entry_panel(chart, entry, benchmark_group);
    panel->x.title = options->x ? tuning_title(x) : arena_format(chart->arena, "Work per item (%s)", x->name);
    for (size_t place = 0; place < x->values.count; place++)
        chart_add_tick(chart, &panel->x, (Tick){.label = x->values.items[place]});
    Switches switches = switches_of(&tuning, x);
    const Result **bests = bests_of(chart->arena, &tuning, &switches, x);
    const char *cited = chart_cite(chart, entry);
    for (size_t curve = 0; curve < (size_t)1 << switches.count; curve++) {
        const char *name = name_of_curve(chart->arena, &switches, curve);
        Layer *layer = chart_add_layer(chart, panel, LAYER_CURVE, pen_of_curve(chart, entry, curves, name),
                                       arena_format(chart->arena, "%s %s", cited, name));
        for (size_t place = 0; place < x->values.count; place++) {
            const Result *best = bests[curve * x->values.count + place];
            Rate rate = best ? rate_of(best->problem, &best->trial) : (Rate){.value = NAN};
            chart_add_point(chart, panel, layer,
                            (ChartPoint){(double)place, rate.value, rate.low, rate.high,
                                         .comment = arena_format(chart->arena, "%s=%s", x->name,
                                                                 x->values.items[place])});
        }
    }
    if (tuning.axis_count > 1 + switches.count)
        chart_add_note(chart, "A point is the best over the other axes.");
    plot_finish_rates(chart, panel, options, entry->rate.unit);
    return true;
}

void plot_unroll(Chart *chart, const Selection *selection, const PlotOptions *options) {
    Strings curves = {};
    size_t drawn = 0;
    /* The suite that asks this very question goes first. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < selection->benchmark_count && plot_takes_more(options, drawn); i++) {
            const BenchmarkGroup *benchmark_group = &selection->benchmark_groups[i];
            bool has_panel = false;
            for (size_t j = 0;
                 j < selection->column_count && text_equal(benchmark_group->suite, "unroll") != pass; j++) {
                const SelectedResult *entry = selection_featured(benchmark_group, &selection->columns[j]);
                has_panel |= entry && add_panel(chart, benchmark_group, entry, options, &curves);
            }
            drawn += has_panel;
        }
    }
}
