#include "query/side_by_side.h"

#include <math.h>
#include <stdio.h>

static bool is_time(const SelectedResult *entry) {
    return entry->result.problem->headline == HEADLINE_TIME;
}

static bool is_alike(const SelectedResult *left, const SelectedResult *right, bool needs_equal_size) {
    return text_equal(left->rate.unit, right->rate.unit) &&
           (!needs_equal_size || text_equal(left->result.problem->size, right->result.problem->size));
}

static bool place(SideBySideRow *lines, size_t count, size_t column, const SelectedResult *entry,
                  bool needs_equal_size) {
    for (SideBySideRow *line = lines; line < lines + count; line++) {
        if (line->entries[column] == entry)
            return true;
        if (!line->entries[column] && is_alike(line->first, entry, needs_equal_size)) {
            line->entries[column] = entry;
            return true;
        }
    }
    return false;
}

static bool is_placed(const SideBySide *lineup, size_t first, size_t column, const SelectedResult *entry) {
    for (size_t i = first; i < lineup->count; i++)
        if (lineup->lines[i].entries[column] == entry)
            return true;
    return false;
}

/* Equal sizes pair up first; the other rates pair up in order. */
static void add_subject(const Selection *selection, SideBySide *lineup, size_t first,
                        const BenchmarkGroup *benchmark_group, size_t column) {
    for (int pass = 0; pass < 2; pass++) {
        for (const SelectedResult *entry = benchmark_group->entries;
             entry && entry < benchmark_group->entries + benchmark_group->count; entry++) {
            if (entry->column != &selection->columns[column] || !entry->is_featured ||
                is_placed(lineup, first, column, entry) ||
                (first < lineup->count && place(lineup->lines + first, lineup->count - first, column, entry,
                                                !pass || is_time(entry))) ||
                !pass)
                continue;
            SideBySideRow *line = ARENA_PUSH(selection->arena, lineup->lines, lineup->count);
            *line = (SideBySideRow){
                benchmark_group, entry,
                ARENA_NEW(selection->arena, const SelectedResult *, selection->column_count), true};
            line->entries[column] = entry;
        }
    }
}

static void complete_line(const Selection *selection, SideBySideRow *line) {
    const BenchmarkGroup *benchmark_group = line->benchmark_group;
    for (const SelectedResult *entry = benchmark_group->entries;
         entry && entry < benchmark_group->entries + benchmark_group->count; entry++)
        place(line, 1, (size_t)(entry->column - selection->columns), entry, true);
    for (size_t i = 0; i < selection->column_count; i++)
        line->has_one_size &= !line->entries[i] || is_alike(line->first, line->entries[i], true);
}

SideBySide side_by_side_of(const Selection *selection) {
    SideBySide lineup = {};
    for (const BenchmarkGroup *benchmark_group = selection->benchmark_groups;
         benchmark_group && benchmark_group < selection->benchmark_groups + selection->benchmark_count;
         benchmark_group++) {
        size_t first = lineup.count;
        for (size_t column = 0; column < selection->column_count; column++)
            add_subject(selection, &lineup, first, benchmark_group, column);
        for (size_t i = first; i < lineup.count; i++)
            complete_line(selection, &lineup.lines[i]);
    }
    return lineup;
}

Rate side_by_side_ratio(const SelectedResult *entry, const SelectedResult *baseline) {
    if (entry == baseline && !entry->absence)
        return (Rate){1, NAN, NAN, "", false};
    Rate over = entry->rate.lower_is_better ? baseline->rate : entry->rate;
    Rate under = entry->rate.lower_is_better ? entry->rate : baseline->rate;
    return (Rate){over.value / under.value, over.low / under.high, over.high / under.low, "", false};
}

Rate side_by_side_in_handy_unit(Rate rate, double typical) {
    static const char *const units[] = {"µs", "ms", "s"};
    bool is_ns = text_equal(rate.unit, "ns");
    for (size_t i = 0; is_ns && i < COUNT_OF(units) && typical >= 1000; i++) {
        typical /= 1000;
        rate = (Rate){rate.value / 1000, rate.low / 1000, rate.high / 1000, "", true};
        snprintf(rate.unit, sizeof rate.unit, "%s", units[i]);
    }
    return rate;
}

static double margin_of(Rate rate) {
    return fmax(rate.high - rate.value, rate.value - rate.low);
}

/* The power of ten of the last digit worth printing: the margin's first, or its second after a 1. */
static int last_place(Rate rate, int most_digits) {
    int first = rate.value > 0 ? (int)floor(log10(rate.value)) : 0;
    double margin = margin_of(rate);
    int place = isnan(margin) ? first - 2
                : margin > 0  ? (int)floor(log10(margin / 2) + 1e-9)
                              : first - most_digits;
    return place > first ? first : place <= first - most_digits ? first - most_digits + 1 : place;
}

static const char *in_steps(Arena *arena, double steps, int place) {
    return arena_format(arena, "%.*f", place < 0 ? -place : 0, steps * pow(10, place));
}

Digits side_by_side_digits(Arena *arena, Rate rate) {
    int place = last_place(rate, 5);
    double step = pow(10, place), margin = margin_of(rate);
    return (Digits){in_steps(arena, round(rate.value / step), place),
                    isfinite(margin) ? in_steps(arena, fmax(1, ceil(margin / step - 1e-6)), place) : nullptr};
}

const char *side_by_side_brief(Arena *arena, Rate rate) {
    int place = last_place(rate, 3);
    return in_steps(arena, round(rate.value / pow(10, place)), place);
}

const char *side_by_side_size(const SelectedResult *entry) {
    return *entry->size_text ? entry->size_text : "size unknown";
}
