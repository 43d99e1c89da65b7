#include "query/side_by_side.h"

#include <math.h>

static bool is_alike(const SelectedResult *left, const SelectedResult *right, bool needs_equal_size) {
    return text_equal(left->rate.unit, right->rate.unit) &&
           (!needs_equal_size || text_equal(left->result.problem->size, right->result.problem->size));
}

/* Puts a result into the first of `rows` that suits it and is still empty in its column. Returns false if
 * there is no such row. */
static bool place_in_row(SideBySideRow *rows, size_t count, size_t column, const SelectedResult *selected,
                         bool needs_equal_size) {
    for (SideBySideRow *row = rows; row < rows + count; row++) {
        if (row->results[column] == selected)
            return true;
        if (!row->results[column] && is_alike(row->first, selected, needs_equal_size)) {
            row->results[column] = selected;
            return true;
        }
    }
    return false;
}

static bool is_placed(const SideBySide *table, size_t first, size_t column, const SelectedResult *selected) {
    for (size_t i = first; i < table->count; i++)
        if (table->rows[i].results[column] == selected)
            return true;
    return false;
}

/* Adds a column's featured results to the rows from `first` on. The first pass joins rows of equal size. The
 * second lets the remaining rates join rows of any size, and starts new rows for the rest. */
static void add_column(const Selection *selection, SideBySide *table, size_t first,
                       const BenchmarkGroup *group, size_t column) {
    for (int pass = 0; pass < 2; pass++) {
        for (const SelectedResult *selected = group->results;
             selected && selected < group->results + group->count; selected++) {
            if (selected->column != &selection->columns[column] || !selected->is_featured ||
                is_placed(table, first, column, selected) ||
                (first < table->count && place_in_row(table->rows + first, table->count - first, column,
                                                      selected, !pass || selected->rate.is_per_launch)) ||
                !pass)
                continue;
            SideBySideRow *row = ARENA_PUSH(selection->arena, table->rows, table->count);
            *row = (SideBySideRow){
                group, selected, ARENA_NEW(selection->arena, const SelectedResult *, selection->column_count),
                true};
            row->results[column] = selected;
        }
    }
}

/* Fills the row's empty columns with results of its size that are not featured. */
static void complete_row(const Selection *selection, SideBySideRow *row) {
    const BenchmarkGroup *group = row->benchmark_group;
    for (const SelectedResult *selected = group->results;
         selected && selected < group->results + group->count; selected++)
        place_in_row(row, 1, (size_t)(selected->column - selection->columns), selected, true);
    for (size_t i = 0; i < selection->column_count; i++)
        row->has_one_size &= !row->results[i] || is_alike(row->first, row->results[i], true);
}

SideBySide side_by_side_of(const Selection *selection) {
    SideBySide table = {};
    for (const BenchmarkGroup *group = selection->benchmark_groups;
         group && group < selection->benchmark_groups + selection->benchmark_count; group++) {
        size_t first = table.count;
        for (size_t column = 0; column < selection->column_count; column++)
            add_column(selection, &table, first, group, column);
        for (size_t i = first; i < table.count; i++)
            complete_row(selection, &table.rows[i]);
    }
    return table;
}

Rate side_by_side_ratio(const SelectedResult *selected, const SelectedResult *baseline) {
    if (selected == baseline && !selected->absence)
        return (Rate){.value = 1, NAN, NAN};
    Rate over = selected->rate.lower_is_better ? baseline->rate : selected->rate;
    Rate under = selected->rate.lower_is_better ? selected->rate : baseline->rate;
    return (Rate){.value = over.value / under.value, over.low / under.high, over.high / under.low};
}

const char *side_by_side_size(const SelectedResult *selected) {
    return *selected->size_text ? selected->size_text : "size unknown";
}
