/* Rate against size: a panel for each benchmark, a curve for each device. */
#include <math.h>
#include <stdlib.h>

#include "model/display.h"
#include "model/settings.h"
#include "report/plot/plot.h"

static bool agree_on(const SelectedResult *left, const SelectedResult *right, const char *name) {
    const Setting *first = settings_find(left->size, name), *second = settings_find(right->size, name);
    return first && second ? text_equal(first->text, second->text) : first == second;
}

static double size_along(const SelectedResult *entry, const char *name) {
    const Setting *setting = settings_find(entry->size, name);
    return setting && setting->number > 0 ? setting->number : (double)NAN;
}

/* The size that takes the most values on one device; nullptr where none takes two. A length `n` gives way to
 * an equal, such as a stride, which it then only follows. */
static const char *longest_size(const BenchmarkGroup *benchmark_group, const char *wanted) {
    const char *longest = nullptr;
    size_t most = 1;
    for (const SelectedResult *entry = benchmark_group->entries;
         entry && entry < benchmark_group->entries + benchmark_group->count; entry++) {
        if (entry > benchmark_group->entries && entry[-1].column == entry->column)
            continue;
        for (const Setting *size = entry->size.items; size && size < entry->size.items + entry->size.count;
             size++) {
            size_t values = 0;
            for (const SelectedResult *other = entry;
                 other < benchmark_group->entries + benchmark_group->count && other->column == entry->column;
                 other++) {
                const SelectedResult *earlier = entry;
                while (!agree_on(earlier, other, size->name))
                    earlier++;
                values += earlier == other && size_along(other, size->name) > 0;
            }
            bool is_better = values > most || (values == most && text_equal(longest, "n"));
            if (is_better && (!wanted || text_equal(wanted, size->name))) {
                most = values;
                longest = size->name;
            }
        }
    }
    return longest;
}

/* Whether one device has two values of `name` at one x: the name then tells curves apart, where otherwise it
 * grows with x, as a height does with a width. */
static bool splits_curves(const BenchmarkGroup *benchmark_group, const char *x, const char *name) {
    for (const SelectedResult *left = benchmark_group->entries;
         left && left < benchmark_group->entries + benchmark_group->count; left++)
        for (const SelectedResult *right = benchmark_group->entries; right < left; right++)
            if (left->column == right->column && agree_on(left, right, x) && !agree_on(left, right, name))
                return true;
    return false;
}

/* The sizes besides x that tell curves apart. */
static Strings splitting_sizes(Arena *arena, const BenchmarkGroup *benchmark_group, const char *x) {
    Strings seen = {}, splitting = {};
    for (const SelectedResult *entry = benchmark_group->entries;
         entry && entry < benchmark_group->entries + benchmark_group->count; entry++) {
        for (const Setting *size = entry->size.items; size && size < entry->size.items + entry->size.count;
             size++) {
            size_t known = seen.count;
            if (strings_add_distinct(arena, &seen, size->name) == known && !text_equal(size->name, x) &&
                (isnan(size->number) || splits_curves(benchmark_group, x, size->name)))
                strings_add_distinct(arena, &splitting, size->name);
        }
    }
    return splitting;
}

static const char *family_of(Arena *arena, const SelectedResult *entry, Strings splitting) {
    Settings apart = {};
    for (size_t i = 0; i < splitting.count; i++) {
        const Setting *size = settings_find(entry->size, splitting.items[i]);
        if (size)
            *ARENA_PUSH(arena, apart.items, apart.count) = *size;
    }
    return display_settings(arena, apart);
}

/* Caches explain a memory benchmark's curve, and they are measured in bytes. */
static bool reads_in_bytes(const BenchmarkGroup *benchmark_group, const char *x) {
    for (const SelectedResult *entry = benchmark_group->entries;
         entry && entry < benchmark_group->entries + benchmark_group->count; entry++) {
        const ProblemRecord *problem = entry->result.problem;
        bool is_memory = problem->headline == HEADLINE_BYTES || problem->headline == HEADLINE_LATENCY;
        if (size_along(entry, x) > 0 &&
            !(is_memory && problem->footprint_bytes > 0 && entry->size.count == 1 && text_equal(x, "n")))
            return false;
    }
    return true;
}

static int by_x(const void *left, const void *right) {
    double first = ((const ChartPoint *)left)->x, second = ((const ChartPoint *)right)->x;
    return (first > second) - (first < second);
}

typedef struct {
    const BenchmarkGroup *benchmark_group;
    const char *x;
    bool in_bytes;
    const char **families; /* by entry; nullptr where it has no x */
} Curves;

static void add_family(Chart *chart, const Curves *curves, const char *family, const PlotOptions *options) {
    const BenchmarkGroup *benchmark_group = curves->benchmark_group;
    Panel *panel = chart_add_panel(chart, benchmark_group->name);
    panel->subtitle = *family ? family : nullptr;
    panel->x.scale = curves->in_bytes ? SCALE_BYTES : SCALE_POWERS;
    panel->x.title =
        curves->in_bytes ? "Memory footprint" : arena_format(chart->arena, "Size (%s)", curves->x);
    const SelectedResult *first = nullptr, *last = nullptr;
    Layer *layer = nullptr;
    for (size_t i = 0; i < benchmark_group->count; i++) {
        const SelectedResult *entry = &benchmark_group->entries[i];
        if (!text_equal(curves->families[i], family) ||
            (first && !text_equal(first->rate.unit, entry->rate.unit)))
            continue;
        if (!last || last->column != entry->column)
            layer = chart_add_layer(chart, panel, LAYER_CURVE, chart_pen(entry->column), entry->column->name);
        first = first ? first : entry;
        last = entry;
        double x = curves->in_bytes ? entry->result.problem->footprint_bytes : size_along(entry, curves->x);
        chart_add_point(chart, panel, layer,
                        (ChartPoint){x, entry->rate.value, entry->rate.low, entry->rate.high,
                                     .comment = chart_cite(chart, entry)});
    }
    for (size_t i = 0; i < panel->layer_count; i++)
        qsort(panel->layers[i]->points, panel->layers[i]->count, sizeof(ChartPoint), by_x);
    plot_finish_rates(chart, panel, options, first ? first->rate.unit : "");
}

/* One point for each device is no curve. */
static bool has_curve(const Curves *curves, const char *family) {
    const DeviceColumn *last = nullptr;
    for (size_t i = 0; i < curves->benchmark_group->count; i++) {
        if (!text_equal(curves->families[i], family))
            continue;
        if (curves->benchmark_group->entries[i].column == last)
            return true;
        last = curves->benchmark_group->entries[i].column;
    }
    return false;
}

static bool has_winner(const BenchmarkGroup *benchmark_group) {
    for (size_t i = 0; i < benchmark_group->count; i++)
        if (!benchmark_group->entries[i].absence)
            return true;
    return false;
}

void plot_scaling(Chart *chart, const Selection *selection, const PlotOptions *options) {
    size_t drawn = 0;
    for (size_t i = 0; i < selection->benchmark_count && plot_takes_more(options, drawn); i++) {
        const BenchmarkGroup *benchmark_group = &selection->benchmark_groups[i];
        Curves curves = {.benchmark_group = benchmark_group, .x = longest_size(benchmark_group, options->x)};
        if (!curves.x || !has_winner(benchmark_group))
            continue;
        curves.in_bytes = !options->x && reads_in_bytes(benchmark_group, curves.x);
        curves.families = ARENA_NEW(chart->arena, const char *, benchmark_group->count);
        Strings families = {}, splitting = splitting_sizes(chart->arena, benchmark_group, curves.x);
        for (size_t j = 0; j < benchmark_group->count; j++) {
            if (size_along(&benchmark_group->entries[j], curves.x) > 0) {
                curves.families[j] = family_of(chart->arena, &benchmark_group->entries[j], splitting);
                strings_add_distinct(chart->arena, &families, curves.families[j]);
            }
        }
        size_t before = chart->panel_count;
        for (size_t j = 0; j < families.count; j++)
            if (has_curve(&curves, families.items[j]))
                add_family(chart, &curves, families.items[j], options);
        drawn += chart->panel_count > before;
    }
    plot_add_device_keys(chart, selection, KEY_CURVE);
}
