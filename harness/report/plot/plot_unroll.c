#include "report/plot/plot_unroll.h"

#include <math.h>
#include <stdlib.h>

#include "model/settings.h"
#include "query/tuning.h"

static constexpr size_t MOST_SWITCHES = 2;

/* A switch is a tuning axis with two values. Each combination of the switches' values gets a curve. */
typedef struct {
    const TuningAxis *axes[MOST_SWITCHES];
    size_t count;
} Switches;

static Switches find_switches(const Tuning *tuning, const TuningAxis *x) {
    Switches switches = {};
    for (const TuningAxis *axis = tuning->axes; axis && axis < tuning->axes + tuning->axis_count; axis++)
        if (axis != x && axis->values.count == 2 && !text_equal(axis->name, LOCAL_SIZE) &&
            switches.count < MOST_SWITCHES)
            switches.axes[switches.count++] = axis;
    return switches;
}

/* Bit i of a curve's number selects the value of switch i. */
static const char *describe_curve(Arena *arena, const Switches *switches, size_t curve) {
    Text name = {};
    for (size_t i = 0; i < switches->count; i++)
        text_add(&name, "%s%s=%s", i ? " " : "", switches->axes[i]->name,
                 switches->axes[i]->values.items[curve >> i & 1]);
    return text_finish(&name, arena);
}

/* Returns the best trial of each curve at each value of x, or nullptr where there is none. */
static const Result **find_best_trials(Arena *arena, const Tuning *tuning, const Switches *switches,
                                       const TuningAxis *x) {
    const Result **bests = ARENA_NEW(arena, const Result *, x->values.count << switches->count);
    for (size_t trial = 0; trial < tuning->trials.count; trial++) {
        size_t curve = 0;
        for (size_t i = 0; i < switches->count; i++)
            curve |= switches->axes[i]->value_indices[trial] << i;
        const Result **best = &bests[curve * x->values.count + x->value_indices[trial]];
        if (tuning_prefers(&tuning->trials.rows[trial], *best))
            *best = &tuning->trials.rows[trial];
    }
    return bests;
}

/* A curve has its device's colour, and keeps its own shape and dashes from panel to panel. */
static DrawStyle choose_curve_style(Chart *chart, const SelectedResult *selected, Strings *curves,
                                    const char *name) {
    DrawStyle style = chart_device_style(selected->column);
    if (*name) {
        style.shape = style.dash = strings_add_distinct(chart->arena, curves, name);
        chart_add_legend_entry(chart, LEGEND_CURVE, (DrawStyle){COLOUR_GREY, style.shape, style.dash, false},
                               name);
    }
    return style;
}

static bool add_panel(Chart *chart, const BenchmarkGroup *benchmark, const SelectedResult *selected,
                      const PlotOptions *options, Strings *curves) {
    Tuning tuning = tuning_of(chart->arena, selection_trials(chart->arena, selected));
    const TuningAxis *x = options->x ? tuning_axis(&tuning, options->x) : tuning_unroll_axis(&tuning);
    if (!x || selected->absence)
        return false;
    Panel *panel = plot_add_result_panel(chart, selected, benchmark);
    panel->x.title = options->x ? tuning_title(x) : arena_format(chart->arena, "Work per item (%s)", x->name);
    for (size_t position = 0; position < x->values.count; position++)
        chart_add_tick(chart, &panel->x, (Tick){.label = x->values.items[position]});
    Switches switches = find_switches(&tuning, x);
    const Result **bests = find_best_trials(chart->arena, &tuning, &switches, x);
    const char *source = chart_add_source(chart, selected);
    for (size_t curve = 0; curve < (size_t)1 << switches.count; curve++) {
        const char *name = describe_curve(chart->arena, &switches, curve);
        Layer *layer =
            chart_add_layer(chart, panel, LAYER_CURVE, choose_curve_style(chart, selected, curves, name),
                            arena_format(chart->arena, "%s %s", source, name));
        for (size_t position = 0; position < x->values.count; position++) {
            const Result *best = bests[curve * x->values.count + position];
            Rate rate = best ? metric_of(options->metric, best->problem, &best->trial) : (Rate){.value = NAN};
            chart_add_point(chart, panel, layer,
                            (ChartPoint){(double)position, rate.value, rate.low, rate.high,
                                         .comment = arena_format(chart->arena, "%s=%s", x->name,
                                                                 x->values.items[position])});
        }
    }
    if (tuning.axis_count > 1 + switches.count)
        chart_add_note(chart, "A point is the best over the other axes.");
    plot_finish_rate_axis(chart, panel, options, selected->rate.unit);
    return true;
}

void plot_unroll(Chart *chart, const Selection *selection, const PlotOptions *options) {
    Strings curves = {};
    size_t drawn = 0;
    /* The first pass takes the suite `unroll`, which was written for this figure, and the second all others.
     */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < selection->benchmark_count && plot_takes_more(options, drawn); i++) {
            const BenchmarkGroup *benchmark = &selection->benchmark_groups[i];
            bool has_panel = false;
            for (size_t j = 0; j < selection->column_count && text_equal(benchmark->suite, "unroll") != pass;
                 j++) {
                const SelectedResult *selected = selection_featured(benchmark, &selection->columns[j]);
                has_panel |= selected && add_panel(chart, benchmark, selected, options, &curves);
            }
            drawn += has_panel;
        }
    }
}
