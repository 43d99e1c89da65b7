#include "report/paper/winners.h"

#include <math.h>
#include <string.h>

#include "model/doubts.h"
#include "query/columns.h"
#include "query/side_by_side.h"
#include "report/text/describe.h"

typedef struct {
    const char *absence; /* else the rest is set */
    Rate rate;
    Digits digits;
} Figure;

/* A line's times share the unit that suits its shortest. */
static Rate in_unit_of_line(const Selection *selection, const SideBySideRow *line, Rate rate) {
    double least = NAN;
    for (size_t i = 0; i < selection->column_count; i++)
        least = line->entries[i] ? fmin(least, line->entries[i]->rate.value) : least;
    return side_by_side_in_handy_unit(rate, least);
}

static const char *unit_of(const Selection *selection, const SideBySideRow *line,
                           const DeviceColumn *baseline) {
    return baseline ? "×"
                    : arena_text(selection->arena, in_unit_of_line(selection, line, line->first->rate).unit);
}

static Figure figure_of(const Selection *selection, const SideBySideRow *line, const SelectedResult *entry,
                        const DeviceColumn *baseline) {
    const SelectedResult *base = baseline ? line->entries[baseline - selection->columns] : nullptr;
    Figure figure = {.absence = entry ? entry->absence : "not measured"};
    if (!figure.absence && baseline && (!base || base->absence))
        figure.absence = "no baseline";
    if (entry && !figure.absence) {
        figure.rate = base ? side_by_side_ratio(entry, base) : in_unit_of_line(selection, line, entry->rate);
        figure.digits = side_by_side_digits(selection->arena, figure.rate);
    }
    return figure;
}

static TableCell *add_figure(Table *table, Figure figure, const SelectedResult *entry) {
    if (figure.absence)
        return table_add(table, figure.absence);
    const char *marks = doubts_marks(table->arena, entry->doubts);
    TableCell *cell = table_add(
        table, arena_format(table->arena, "%s%s%s%s", figure.digits.value, figure.digits.margin ? " ± " : "",
                            figure.digits.margin ? figure.digits.margin : "",
                            *marks ? arena_format(table->arena, " (%s)", marks) : ""));
    cell->sort_value = figure.rate.value;
    return cell;
}

static void add_notes(Table *table, const Selection *selection, const DeviceColumn *baseline) {
    table->notes = columns_credits(table->arena, selection_device_runs(selection));
    *ARENA_PUSH(table->arena, table->notes.items, table->notes.count) =
        baseline ? arena_format(table->arena, "Speeds relative to %s; ± covers both medians' 95%% intervals.",
                                baseline->name)
                 : "Each figure is the best configuration's median; ± covers its 95% interval.";
}

Table winners_wide(const Selection *selection, const DeviceColumn *baseline) {
    enum { KEY_COLUMNS = 3 };
    char *alignment = ARENA_NEW(selection->arena, char, KEY_COLUMNS + selection->column_count + 1);
    memset(alignment, 'r', KEY_COLUMNS + selection->column_count);
    memset(alignment, 'l', KEY_COLUMNS);
    Table table = {selection->arena, alignment, .key_column_count = KEY_COLUMNS};
    table_add_heading(&table, "Benchmark|Size|Unit");
    for (size_t i = 0; i < selection->column_count; i++)
        table_add(&table, selection->columns[i].short_name)->subtext = columns_origin(&selection->columns[i]);
    SideBySide lineup = side_by_side_of(selection);
    bool sizes_agree = true; /* then they have a column, else each figure has its own below it */
    for (size_t i = 0; i < lineup.count; i++)
        sizes_agree &= lineup.lines[i].has_one_size;
    for (const SideBySideRow *line = lineup.lines; line && line < lineup.lines + lineup.count; line++) {
        table_add(&table, line->benchmark_group->name);
        table_add(&table, sizes_agree ? line->first->size_text : nullptr);
        table_add(&table, baseline ? nullptr : unit_of(selection, line, baseline));
        for (size_t i = 0; i < selection->column_count; i++) {
            const SelectedResult *entry = line->entries[i];
            add_figure(&table, figure_of(selection, line, entry, baseline), entry)->subtext =
                entry && !entry->absence && !sizes_agree && (*entry->size_text || !line->has_one_size)
                    ? side_by_side_size(entry)
                    : nullptr;
        }
    }
    add_notes(&table, selection, baseline);
    return table;
}

static void add_row(Table *table, const Selection *selection, const SideBySideRow *line,
                    const SelectedResult *entry, const DeviceColumn *baseline, bool is_for_programs) {
    const Result *result = &entry->result;
    Figure figure = figure_of(selection, line, entry, baseline);
    table_add(table, line->benchmark_group->name);
    table_add(table, entry->size_text);
    table_add(table, is_for_programs ? entry->column->short_name : entry->column->name);
    if (is_for_programs) {
        table_add(table, figure.digits.value);
        table_add(table, figure.digits.margin);
    } else {
        add_figure(table, figure, entry);
    }
    table_add(table, unit_of(selection, line, baseline));
    table_add(table, entry->absence ? nullptr : describe_config(table->arena, &result->trial));
    if (!is_for_programs)
        return;
    table_add(table, figure.absence ? figure.absence : status_name(result->trial.status));
    table_add(table, columns_origin(entry->column) ? columns_origin(entry->column) : "measured");
    table_add(table, result->run->source);
    table_add(table, result->device->name);
    table_add(table, result->run->uuid);
    table_add(table, doubts_marks(table->arena, entry->doubts));
}

Table winners_long(const Selection *selection, const DeviceColumn *baseline, bool is_for_programs) {
    Table table = {selection->arena, .alignment = is_for_programs ? "lllrrllllllll" : "lllrll"};
    table_add_heading(&table, is_for_programs
                                  ? "benchmark|size|device|value|margin|unit|configuration|status|"
                                    "origin|source|device_name|run_uuid|doubts"
                                  : "Benchmark|Size|Device|Best|Unit|Configuration");
    SideBySide lineup = side_by_side_of(selection);
    for (const SideBySideRow *line = lineup.lines; line && line < lineup.lines + lineup.count; line++)
        for (size_t i = 0; i < selection->column_count; i++)
            if (line->entries[i])
                add_row(&table, selection, line, line->entries[i], baseline, is_for_programs);
    add_notes(&table, selection, baseline);
    return table;
}

void winners_write(Text *out, const Selection *selection, const DeviceColumn *baseline, TableFormat format,
                   bool is_long) {
    Table table =
        is_long ? winners_long(selection, baseline, format == TABLE_CSV) : winners_wide(selection, baseline);
    table_write(out, &table, format);
}
