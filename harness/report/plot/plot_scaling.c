#include "report/plot/plot_scaling.h"

#include <math.h>
#include <stdlib.h>

#include "model/display.h"
#include "model/settings.h"

static bool have_same_size(const SelectedResult *left, const SelectedResult *right, const char *name) {
    const Setting *first = settings_find(left->size, name), *second = settings_find(right->size, name);
    return first && second ? text_equal(first->text, second->text) : first == second;
}

static double size_value(const SelectedResult *selected, const char *name) {
    const Setting *setting = settings_find(selected->size, name);
    return setting && setting->number > 0 ? setting->number : (double)NAN;
}

/* Returns the size that takes the most values on one device, or nullptr if none takes two. The length `n`
 * loses a tie, because it then only follows the other size, such as a stride. */
static const char *choose_x_size(const BenchmarkGroup *benchmark, const char *wanted) {
    const char *chosen = nullptr;
    size_t most_values = 1;
    for (const SelectedResult *selected = benchmark->results;
         selected && selected < benchmark->results + benchmark->count; selected++) {
        if (selected > benchmark->results && selected[-1].column == selected->column)
            continue;
        for (const Setting *size = selected->size.items;
             size && size < selected->size.items + selected->size.count; size++) {
            size_t values = 0;
            for (const SelectedResult *other = selected;
                 other < benchmark->results + benchmark->count && other->column == selected->column;
                 other++) {
                const SelectedResult *earlier = selected;
                while (!have_same_size(earlier, other, size->name))
                    earlier++;
                values += earlier == other && size_value(other, size->name) > 0;
            }
            bool is_better = values > most_values || (values == most_values && text_equal(chosen, "n"));
            if (is_better && (!wanted || text_equal(wanted, size->name))) {
                most_values = values;
                chosen = size->name;
            }
        }
    }
    return chosen;
}

/* Whether one device has two values of the size `name` at the same x. If so, that size tells curves apart. If
 * not, it only grows with x, as a height does with a width. */
static bool splits_curves(const BenchmarkGroup *benchmark, const char *x, const char *name) {
    for (const SelectedResult *left = benchmark->results;
         left && left < benchmark->results + benchmark->count; left++)
        for (const SelectedResult *right = benchmark->results; right < left; right++)
            if (left->column == right->column && have_same_size(left, right, x) &&
                !have_same_size(left, right, name))
                return true;
    return false;
}

/* Returns the sizes other than x that tell curves apart. */
static Strings find_splitting_sizes(Arena *arena, const BenchmarkGroup *benchmark, const char *x) {
    Strings seen = {}, splitting = {};
    for (const SelectedResult *selected = benchmark->results;
         selected && selected < benchmark->results + benchmark->count; selected++) {
        for (const Setting *size = selected->size.items;
             size && size < selected->size.items + selected->size.count; size++) {
            size_t known = seen.count;
            if (strings_add_distinct(arena, &seen, size->name) == known && !text_equal(size->name, x) &&
                (isnan(size->number) || splits_curves(benchmark, x, size->name)))
                strings_add_distinct(arena, &splitting, size->name);
        }
    }
    return splitting;
}

/* A family is the results that agree in all splitting sizes, and it gets one panel. Returns those sizes as
 * text. */
static const char *describe_family(Arena *arena, const SelectedResult *selected, Strings splitting) {
    Settings sizes = {};
    for (size_t i = 0; i < splitting.count; i++) {
        const Setting *size = settings_find(selected->size, splitting.items[i]);
        if (size)
            *ARENA_PUSH(arena, sizes.items, sizes.count) = *size;
    }
    return display_settings(arena, sizes);
}

/* A memory benchmark is plotted against its footprint in bytes, because cache sizes explain its curve. */
static bool is_plotted_in_bytes(const BenchmarkGroup *benchmark, const char *x) {
    for (const SelectedResult *selected = benchmark->results;
         selected && selected < benchmark->results + benchmark->count; selected++) {
        const ProblemRecord *problem = selected->result.problem;
        bool is_memory = problem->headline == HEADLINE_BYTES || problem->headline == HEADLINE_LATENCY;
        if (size_value(selected, x) > 0 &&
            !(is_memory && problem->footprint_bytes > 0 && selected->size.count == 1 && text_equal(x, "n")))
            return false;
    }
    return true;
}

static int compare_x(const void *left, const void *right) {
    double first = ((const ChartPoint *)left)->x, second = ((const ChartPoint *)right)->x;
    return (first > second) - (first < second);
}

typedef struct {
    const BenchmarkGroup *benchmark;
    const char *x;
    bool in_bytes;
    const char **families; /* the family of each result of the benchmark; nullptr where the result has no x */
} ScalingCurves;

static void add_family_panel(Chart *chart, const ScalingCurves *curves, const char *family,
                             const PlotOptions *options) {
    const BenchmarkGroup *benchmark = curves->benchmark;
    Panel *panel = chart_add_panel(chart, benchmark->name);
    panel->subtitle = *family ? family : nullptr;
    panel->x.scale = curves->in_bytes ? SCALE_BYTES : SCALE_POWERS;
    panel->x.title =
        curves->in_bytes ? "Memory footprint" : arena_format(chart->arena, "Size (%s)", curves->x);
    const SelectedResult *first = nullptr, *last = nullptr;
    Layer *layer = nullptr;
    for (size_t i = 0; i < benchmark->count; i++) {
        const SelectedResult *selected = &benchmark->results[i];
        if (!text_equal(curves->families[i], family) ||
            (first && !text_equal(first->rate.unit, selected->rate.unit)))
            continue;
        if (!last || last->column != selected->column)
            layer = chart_add_layer(chart, panel, LAYER_CURVE, chart_device_style(selected->column),
                                    selected->column->name);
        first = first ? first : selected;
        last = selected;
        double x =
            curves->in_bytes ? selected->result.problem->footprint_bytes : size_value(selected, curves->x);
        chart_add_point(chart, panel, layer,
                        (ChartPoint){x, selected->rate.value, selected->rate.low, selected->rate.high,
                                     .comment = chart_add_source(chart, selected)});
    }
    for (size_t i = 0; i < panel->layer_count; i++)
        qsort(panel->layers[i]->points, panel->layers[i]->count, sizeof(ChartPoint), compare_x);
    plot_finish_rate_axis(chart, panel, options, first ? first->rate.unit : "");
}

/* Whether any device has two points in the family. */
static bool has_curve(const ScalingCurves *curves, const char *family) {
    const DeviceColumn *last = nullptr;
    for (size_t i = 0; i < curves->benchmark->count; i++) {
        if (!text_equal(curves->families[i], family))
            continue;
        if (curves->benchmark->results[i].column == last)
            return true;
        last = curves->benchmark->results[i].column;
    }
    return false;
}

static bool has_winner(const BenchmarkGroup *benchmark) {
    for (size_t i = 0; i < benchmark->count; i++)
        if (!benchmark->results[i].absence)
            return true;
    return false;
}

void plot_scaling(Chart *chart, const Selection *selection, const PlotOptions *options) {
    size_t drawn = 0;
    for (size_t i = 0; i < selection->benchmark_count && plot_takes_more(options, drawn); i++) {
        const BenchmarkGroup *benchmark = &selection->benchmark_groups[i];
        ScalingCurves curves = {.benchmark = benchmark, .x = choose_x_size(benchmark, options->x)};
        if (!curves.x || !has_winner(benchmark))
            continue;
        curves.in_bytes = !options->x && is_plotted_in_bytes(benchmark, curves.x);
        curves.families = ARENA_NEW(chart->arena, const char *, benchmark->count);
        Strings families = {}, splitting = find_splitting_sizes(chart->arena, benchmark, curves.x);
        for (size_t j = 0; j < benchmark->count; j++) {
            if (size_value(&benchmark->results[j], curves.x) > 0) {
                curves.families[j] = describe_family(chart->arena, &benchmark->results[j], splitting);
                strings_add_distinct(chart->arena, &families, curves.families[j]);
            }
        }
        size_t before = chart->panel_count;
        for (size_t j = 0; j < families.count; j++)
            if (has_curve(&curves, families.items[j]))
                add_family_panel(chart, &curves, families.items[j], options);
        drawn += chart->panel_count > before;
    }
    plot_add_device_legend(chart, selection, LEGEND_CURVE);
}
