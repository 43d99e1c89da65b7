#include "report/paper/winners.h"

#include <math.h>
#include <string.h>

#include "model/doubts.h"
#include "query/credits.h"
#include "query/side_by_side.h"
#include "report/text/describe.h"
#include "report/text/rounding.h"

typedef struct {
    const char *absence; /* why there is no value; the other fields are set only if this is nullptr */
    Rate rate;
    RoundedRate digits;
} WinnerValue;

/* All times in a row have the unit that suits the shortest of them. */
static Rate in_unit_of_row(const Selection *selection, const SideBySideRow *line, Rate rate) {
    double shortest = NAN;
    for (size_t i = 0; i < selection->column_count; i++)
        shortest = line->results[i] ? fmin(shortest, line->results[i]->rate.value) : shortest;
    return rounding_scale_unit(rate, shortest);
}

static const char *unit_of_row(const Selection *selection, const SideBySideRow *line,
                               const DeviceColumn *baseline) {
    return baseline ? "×"
                    : arena_text(selection->arena, in_unit_of_row(selection, line, line->first->rate).unit);
}

static WinnerValue find_value(const Selection *selection, const SideBySideRow *line,
                              const SelectedResult *selected, const DeviceColumn *baseline) {
    const SelectedResult *base = baseline ? line->results[baseline - selection->columns] : nullptr;
    WinnerValue value = {.absence = selected ? selected->absence : "not measured"};
    if (!value.absence && baseline && (!base || base->absence))
        value.absence = "no baseline";
    if (selected && !value.absence) {
        value.rate =
            base ? side_by_side_ratio(selected, base) : in_unit_of_row(selection, line, selected->rate);
        value.digits = rounding_with_margin(selection->arena, value.rate);
    }
    return value;
}

static TableCell *add_value_cell(Table *table, WinnerValue value, const SelectedResult *selected) {
    if (value.absence)
        return table_add(table, value.absence);
    const char *marks = doubts_marks(table->arena, selected->doubts);
    TableCell *cell =
        table_add_format(table, "%s%s%s%s", value.digits.value, value.digits.margin ? " ± " : "",
                         value.digits.margin ? value.digits.margin : "",
                         *marks ? arena_format(table->arena, " (%s)", marks) : "");
    cell->sort_value = value.rate.value;
    return cell;
}

static void add_notes(Table *table, const Selection *selection, const DeviceColumn *baseline) {
    table->notes = credits_of(table->arena, selection_device_runs(selection));
    const char *metric = selection->filter->metric;
    *ARENA_PUSH(table->arena, table->notes.items, table->notes.count) =
        metric && !metric_require(metric)->work
            ? arena_format(table->arena, "Each figure is the fastest configuration's %s.", metric)
        : baseline
            ? arena_format(table->arena, "Speeds relative to %s; ± covers both medians' 95%% intervals.",
                           baseline->name)
            : "Each figure is the best configuration's median; ± covers its 95% interval.";
}

Table winners_wide(const Selection *selection, const DeviceColumn *baseline) {
    constexpr size_t KEY_COLUMNS = 3;
    char *alignment = ARENA_NEW(selection->arena, char, KEY_COLUMNS + selection->column_count + 1);
    memset(alignment, 'r', KEY_COLUMNS + selection->column_count);
    memset(alignment, 'l', KEY_COLUMNS);
    Table table = {selection->arena, alignment, .key_column_count = KEY_COLUMNS};
    table_add_heading(&table, "Benchmark|Size|Unit");
    for (size_t i = 0; i < selection->column_count; i++)
        table_add(&table, selection->columns[i].short_name)->subtext =
            device_column_origin(&selection->columns[i]);
    SideBySide side_by_side = side_by_side_of(selection);
    /* If the devices' sizes agree, they get a column. Otherwise each value has its size below it. */
    bool sizes_agree = true;
    for (size_t i = 0; i < side_by_side.count; i++)
        sizes_agree &= side_by_side.rows[i].has_one_size;
    for (const SideBySideRow *line = side_by_side.rows; line && line < side_by_side.rows + side_by_side.count;
         line++) {
        table_add(&table, line->benchmark_group->name);
        table_add(&table, sizes_agree ? line->first->size_text : nullptr);
        table_add(&table, baseline ? nullptr : unit_of_row(selection, line, baseline));
        for (size_t i = 0; i < selection->column_count; i++) {
            const SelectedResult *selected = line->results[i];
            add_value_cell(&table, find_value(selection, line, selected, baseline), selected)->subtext =
                selected && !selected->absence && !sizes_agree &&
                        (*selected->size_text || !line->has_one_size)
                    ? side_by_side_size(selected)
                    : nullptr;
        }
    }
    add_notes(&table, selection, baseline);
    return table;
}

static void add_row(Table *table, const Selection *selection, const SideBySideRow *line,
                    const SelectedResult *selected, const DeviceColumn *baseline, bool is_for_programs) {
    const Result *result = &selected->result;
    WinnerValue value = find_value(selection, line, selected, baseline);
    table_add(table, line->benchmark_group->name);
    table_add(table, selected->size_text);
    table_add(table, is_for_programs ? selected->column->short_name : selected->column->name);
    if (is_for_programs) {
        table_add(table, value.digits.value);
        table_add(table, value.digits.margin);
    } else {
        add_value_cell(table, value, selected);
    }
    table_add(table, unit_of_row(selection, line, baseline));
    table_add(table, selected->absence ? nullptr : describe_config(table->arena, &result->trial));
    if (!is_for_programs)
        return;
    table_add(table, value.absence ? value.absence : status_name(result->trial.status));
    table_add(table,
              device_column_origin(selected->column) ? device_column_origin(selected->column) : "measured");
    table_add(table, result->run->source);
    table_add(table, result->device->name);
    table_add(table, result->run->uuid);
    table_add(table, doubts_marks(table->arena, selected->doubts));
}

Table winners_long(const Selection *selection, const DeviceColumn *baseline, bool is_for_programs) {
    Table table = {selection->arena, .alignment = is_for_programs ? "lllrrllllllll" : "lllrll"};
    table_add_heading(&table, is_for_programs
                                  ? "benchmark|size|device|value|margin|unit|configuration|status|"
                                    "origin|source|device_name|run_uuid|doubts"
                                  : "Benchmark|Size|Device|Best|Unit|Configuration");
    SideBySide side_by_side = side_by_side_of(selection);
    for (const SideBySideRow *line = side_by_side.rows; line && line < side_by_side.rows + side_by_side.count;
         line++)
        for (size_t i = 0; i < selection->column_count; i++)
            if (line->results[i])
                add_row(&table, selection, line, line->results[i], baseline, is_for_programs);
    add_notes(&table, selection, baseline);
    return table;
}

void winners_write(Text *out, const Selection *selection, const DeviceColumn *baseline, TableFormat format,
                   bool is_long) {
    Table table =
        is_long ? winners_long(selection, baseline, format == TABLE_CSV) : winners_wide(selection, baseline);
    table_write(out, &table, format);
}
