/* Rate against size: a panel for each benchmark, a curve for each device. */
#include <math.h>
#include <stdlib.h>

#include "base/settings.h"
#include "report/plot/plot.h"
#include "report/text/figures.h"

static bool agree_on(const Entry *left, const Entry *right, const char *name) {
    const Setting *first = settings_find(left->size, name), *second = settings_find(right->size, name);
    return first && second ? text_equal(first->text, second->text) : first == second;
}

static double size_along(const Entry *entry, const char *name) {
    const Setting *setting = settings_find(entry->size, name);
    return setting && setting->number > 0 ? setting->number : (double)NAN;
}

/* The size that takes the most values on one device; nullptr where none takes two. A length `n` gives way to
 * an equal, such as a stride, which it then only follows. */
static const char *longest_size(const Topic *topic, const char *wanted) {
    const char *longest = nullptr;
    size_t most = 1;
    for (const Entry *entry = topic->entries; entry && entry < topic->entries + topic->count; entry++) {
        if (entry > topic->entries && entry[-1].subject == entry->subject)
            continue;
        for (const Setting *size = entry->size.items; size && size < entry->size.items + entry->size.count;
             size++) {
            size_t values = 0;
            for (const Entry *other = entry;
                 other < topic->entries + topic->count && other->subject == entry->subject; other++) {
                const Entry *earlier = entry;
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
static bool splits_curves(const Topic *topic, const char *x, const char *name) {
    for (const Entry *left = topic->entries; left && left < topic->entries + topic->count; left++)
        for (const Entry *right = topic->entries; right < left; right++)
            if (left->subject == right->subject && agree_on(left, right, x) && !agree_on(left, right, name))
                return true;
    return false;
}

/* The sizes besides x that tell curves apart. */
static Strings splitting_sizes(Arena *arena, const Topic *topic, const char *x) {
    Strings seen = {}, splitting = {};
    for (const Entry *entry = topic->entries; entry && entry < topic->entries + topic->count; entry++) {
        for (const Setting *size = entry->size.items; size && size < entry->size.items + entry->size.count;
             size++) {
            size_t known = seen.count;
            if (filter_add_distinct(arena, &seen, size->name) == known && !text_equal(size->name, x) &&
                (isnan(size->number) || splits_curves(topic, x, size->name)))
                filter_add_distinct(arena, &splitting, size->name);
        }
    }
    return splitting;
}

static const char *family_of(Arena *arena, const Entry *entry, Strings splitting) {
    Settings apart = {};
    for (size_t i = 0; i < splitting.count; i++) {
        const Setting *size = settings_find(entry->size, splitting.items[i]);
        if (size)
            *ARENA_PUSH(arena, apart.items, apart.count) = *size;
    }
    return figure_settings(arena, apart);
}

/* Caches explain a memory benchmark's curve, and they are measured in bytes. */
static bool reads_in_bytes(const Topic *topic, const char *x) {
    for (const Entry *entry = topic->entries; entry && entry < topic->entries + topic->count; entry++) {
        const ProblemRecord *problem = entry->result.problem;
        bool is_memory = problem->headline == HEADLINE_BYTES || problem->headline == HEADLINE_LATENCY;
        if (size_along(entry, x) > 0 &&
            !(is_memory && problem->footprint_bytes > 0 && entry->size.count == 1 && text_equal(x, "n")))
            return false;
    }
    return true;
}

static int by_x(const void *left, const void *right) {
    double first = ((const Point *)left)->x, second = ((const Point *)right)->x;
    return (first > second) - (first < second);
}

typedef struct {
    const Topic *topic;
    const char *x;
    bool in_bytes;
    const char **families; /* by entry; nullptr where it has no x */
} Curves;

static void add_family(Chart *chart, const Curves *curves, const char *family, const PlotOptions *options) {
    const Topic *topic = curves->topic;
    Panel *panel = chart_add_panel(chart, topic->name);
    panel->subtitle = *family ? family : nullptr;
    panel->x.scale = curves->in_bytes ? SCALE_BYTES : SCALE_POWERS;
    panel->x.title =
        curves->in_bytes ? "Memory footprint" : arena_format(chart->arena, "Size (%s)", curves->x);
    const Entry *first = nullptr, *last = nullptr;
    Layer *layer = nullptr;
    for (size_t i = 0; i < topic->count; i++) {
        const Entry *entry = &topic->entries[i];
        if (!text_equal(curves->families[i], family) ||
            (first && !text_equal(first->rate.unit, entry->rate.unit)))
            continue;
        if (!last || last->subject != entry->subject)
            layer =
                chart_add_layer(chart, panel, LAYER_CURVE, chart_pen(entry->subject), entry->subject->name);
        first = first ? first : entry;
        last = entry;
        double x = curves->in_bytes ? entry->result.problem->footprint_bytes : size_along(entry, curves->x);
        chart_add_point(chart, panel, layer,
                        (Point){x, entry->rate.value, entry->rate.low, entry->rate.high,
                                .comment = chart_cite(chart, entry)});
    }
    for (size_t i = 0; i < panel->layer_count; i++)
        qsort(panel->layers[i]->points, panel->layers[i]->count, sizeof(Point), by_x);
    plot_finish_rates(chart, panel, options, first ? first->rate.unit : "");
}

/* One point for each device is no curve. */
static bool has_curve(const Curves *curves, const char *family) {
    const Subject *last = nullptr;
    for (size_t i = 0; i < curves->topic->count; i++) {
        if (!text_equal(curves->families[i], family))
            continue;
        if (curves->topic->entries[i].subject == last)
            return true;
        last = curves->topic->entries[i].subject;
    }
    return false;
}

static bool has_winner(const Topic *topic) {
    for (size_t i = 0; i < topic->count; i++)
        if (!topic->entries[i].absence)
            return true;
    return false;
}

void plot_scaling(Chart *chart, const Selection *selection, const PlotOptions *options) {
    size_t drawn = 0;
    for (size_t i = 0; i < selection->topic_count && plot_takes_more(options, drawn); i++) {
        const Topic *topic = &selection->topics[i];
        Curves curves = {.topic = topic, .x = longest_size(topic, options->x)};
        if (!curves.x || !has_winner(topic))
            continue;
        curves.in_bytes = !options->x && reads_in_bytes(topic, curves.x);
        curves.families = ARENA_NEW(chart->arena, const char *, topic->count);
        Strings families = {}, splitting = splitting_sizes(chart->arena, topic, curves.x);
        for (size_t j = 0; j < topic->count; j++) {
            if (size_along(&topic->entries[j], curves.x) > 0) {
                curves.families[j] = family_of(chart->arena, &topic->entries[j], splitting);
                filter_add_distinct(chart->arena, &families, curves.families[j]);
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
